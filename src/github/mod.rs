//! GitHub: the event before a run, and the delivery of its reports afterwards.
