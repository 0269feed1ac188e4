//! Decoding, positions, and the trees of JSON, YAML and TOML.

use serde::de::IgnoredAny;

use super::{accepted, assert_spans, decode};
use crate::syntax::{Encoding, Node, Source, Span, Value, json, limits, toml, yaml};

pub fn trees(data: &[u8]) {
    let source = decode("file", data);
    positions(&source, data);

    let documents = accepted(&source, yaml::parse(&source)).unwrap_or_default();
    let table = accepted(&source, toml::parse(&source));
    let strict = json::parse(&source);
    let lenient = accepted(&source, json::parse_with_comments(&source));
    for tree in documents.iter().chain(&lenient) {
        assert!(height(&source, tree) <= limits::NESTING);
    }
    // TOML bounds dotted keys and brackets apart, so only its spans are checked.
    table.iter().for_each(|table| _ = height(&source, table));

    let line = source.lines().next().map_or("", |(_, line)| line);
    if !line.contains(crate::text::inert::is_invisible) && !line.contains(['\u{fffe}', '\u{ffff}'])
    {
        let read = yaml::parse_text(&yaml::quoted(line), 0).expect("a quoted scalar parses");
        assert_eq!(read[0].as_str(), Some(line));
    }

    let text = source.slice(source.content());
    match strict {
        Ok(tree) => {
            assert_eq!(Some(&tree), lenient.as_ref());
            assert!(
                serde_json::from_str::<IgnoredAny>(text).is_ok(),
                "what is not JSON is accepted"
            );
            serde_json::from_str(text)
                .iter()
                .for_each(|peer| assert_same(&tree, peer));
        }
        Err(error) => {
            assert_spans(&source, [error.span]);
            assert!(
                serde_json::from_str::<serde_json::Value>(text).is_err(),
                "JSON is refused"
            );
        }
    }
}

fn positions(source: &Source, data: &[u8]) {
    match source.encoding {
        Encoding::Utf8 => assert_eq!(source.text.as_bytes(), data),
        Encoding::Latin1 { first } => assert!(source.text.as_bytes()[first] > 0x7F),
        Encoding::Utf16Le | Encoding::Utf16Be => {
            let bytes = source.encode(&source.text).expect("UTF-16 holds any text");
            assert_eq!(decode("", &bytes).text, source.text);
        }
    }
    for eighths in 0..=8 {
        let at = source
            .text
            .floor_char_boundary(source.text.len() * eighths / 8);
        let span = Span::new(at, source.text.len());
        assert_eq!(source.span(source.region(span)), span);
        let line = source.line_at(at);
        assert_spans(source, [line]);
        assert_eq!(
            source.utf16_column(at),
            source.text[line.start..at].encode_utf16().count() + 1
        );
    }
}

/// The levels of lists and maps in `node`, whose spans are checked on the way.
fn height(source: &Source, node: &Node) -> usize {
    assert_spans(source, [node.span]);
    assert_spans(
        source,
        node.fields()
            .iter()
            .flat_map(|field| [field.key_span, field.span()]),
    );
    let children = node
        .items()
        .iter()
        .chain(node.fields().iter().map(|field| &field.value));
    let below = children
        .map(|child| height(source, child))
        .max()
        .unwrap_or(0);
    below + usize::from(matches!(node.value, Value::List(_) | Value::Map(_)))
}

fn assert_same(node: &Node, peer: &serde_json::Value) {
    use serde_json::Value as Peer;
    match (&node.value, peer) {
        (Value::Null, Peer::Null) => {}
        (Value::Bool(own), Peer::Bool(peer)) => assert_eq!(own, peer),
        (Value::Number(own), Peer::Number(peer)) => {
            assert_eq!(own.parse().ok().as_ref(), Some::<&serde_json::Number>(peer))
        }
        (Value::String(own), Peer::String(peer)) => assert_eq!(&**own, peer),
        (Value::List(own), Peer::Array(peer)) => {
            assert_eq!(own.len(), peer.len());
            own.iter()
                .zip(peer)
                .for_each(|(own, peer)| assert_same(own, peer));
        }
        (Value::Map(_), Peer::Object(peer)) => {
            let own = node.index();
            assert_eq!(own.len(), peer.len());
            peer.iter()
                .for_each(|(key, peer)| assert_same(&own[key.as_str()].value, peer));
        }
        (own, peer) => panic!("{own:?} is not {peer}"),
    }
}
