use super::*;

fn analysis(text: &str) -> Analysis {
    let entry = Source::new("SKILL.md", text);
    Analysis::of("a", &entry, &Frontmatter::parse(&entry), Signals::default())
}

fn assert_each(texts: &[&str], wrap: fn(&str) -> String, reason: Reason) {
    for text in texts {
        assert_eq!(analysis(&wrap(text)).reason, reason, "{text}");
    }
}

fn with_callout(text: &str) -> String {
    let entry = Source::new("SKILL.md", text);
    let edit = callout::insertion(&entry, &Frontmatter::parse(&entry), "> C").unwrap();
    entry.edited(Span::new(0, text.len()), &[edit])
}

#[test]
fn outside_services_are_whole_ascii_words() {
    let found = [
        "exa.ai",
        "EXA_API_KEY",
        "exa\n",
        "exa\u{a0}",
        "perplexity-research",
        "éperplexity",
        "captainapi",
    ];
    assert_each(&found, str::to_owned, Reason::MissingBrainFirst);
    let others = [
        "WebSearch web search web_search_history mcp__brave__web_search mcp__exa__search",
        "PERPLEXITY_API_KEY firecrawl_scrape example (Exa) Exa, `exa` captain  api captain_apis exa",
    ];
    assert_each(&others, str::to_owned, Reason::ExemptNoExternal);
    assert_eq!(
        analysis("Firecrawl, Captain API, web_fetch").matched,
        ["web_fetch", "captain_api", "firecrawl"]
    );
}

#[test]
fn the_brain_counts_only_ahead_of_the_first_outside_service() {
    let ahead: fn(&str) -> String = |text| format!("{text}, then web_search");
    let asks = [
        "gbrain search",
        "gbrain_query",
        "gbrain getpage",
        "check the brain-first rule",
        "Query the\nbrain",
    ];
    assert_each(&asks, ahead, Reason::CompliantPosition);
    let others = [
        "gbrain get",
        "gbrain-search",
        "mcp__gbrain__search",
        "get_page",
        "search brain",
    ];
    assert_each(&others, ahead, Reason::MissingBrainFirst);
    assert_each(
        &asks,
        |text| format!("web_search, then {text}"),
        Reason::MissingBrainFirst,
    );
}

#[test]
fn a_callout_or_a_first_phase_counts_anywhere() {
    let below: fn(&str) -> String = |text| format!("web_search\n{text}\n");
    let callouts = [
        "> **Convention:** see brain-first.md",
        ">**convention:** BRAIN-FIRST",
    ];
    assert_each(&callouts, below, Reason::CompliantCallout);
    let phases = [
        "## Phase 1: Brain",
        "### Step 0 - gbrain",
        "## Phase 1.5 brain",
        "##phase1 brainstorm",
    ];
    assert_each(&phases, below, Reason::CompliantPhase);
    let others = [
        " > **Convention:** brain-first",
        "> **Convention**: brain-first",
        "> **Convention:** see\n> brain-first",
        "# Phase 1 brain\n## Phase 0 brain\n## Step 1 brain\n## Phase 10 brain\n## Phase 1a brain",
        "## **Phase 1** brain\n## Brain (Phase 1)",
    ];
    assert_each(&others, below, Reason::MissingBrainFirst);
}

#[test]
fn only_the_exact_opt_out_exempts() {
    let within: fn(&str) -> String = |line| format!("---\nname: [a\n{line}\n---\nweb_search\n");
    let exact = [
        "brain_first:exempt",
        "brain_first : exempt",
        "brain_first:\n  exempt",
        "brain_first: exempt # why",
    ];
    assert_each(&exact, within, Reason::ExemptExplicit);
    for (line, kind) in [
        ("BrainFirst: true", Some("noncanonical_key")),
        ("brain_first: 'exempt'", Some("quoted_value")),
        ("brain_first: \"Exempt\"", Some("capitalized_value")),
        (
            "brain_first: \"\"\nbrain_first: exempt",
            Some("unknown_value"),
        ),
        ("brain_first:\nmode: exempt", None),
        ("metadata:\n  brain_first: exempt", None),
        ("\"brain_first\": exempt", None),
    ] {
        let found = analysis(&within(line));
        assert_eq!(
            (found.is_ok(), found.near_miss.map(|miss| miss.kind)),
            (false, kind),
            "{line}"
        );
    }
}

#[test]
fn frontmatter_is_never_taken_for_body() {
    let skills = [
        "---\r\ntools: [web_search]\r\n---\r\n",
        "\u{feff}--- \ntools: [exa ]\n---\n",
        "\n---\ntools: [exa ]\n---\n",
    ];
    assert_each(&skills, str::to_owned, Reason::ExemptNoExternal);
    assert_eq!(
        analysis("---\n---\nweb_search\n\n---\n").reason,
        Reason::MissingBrainFirst
    );
}

#[test]
fn the_callout_becomes_a_block_of_its_own() {
    for (before, after) in [
        (
            "# T\n\nOne\ntwo.\n\n## U\n",
            "# T\n\nOne\ntwo.\n\n> C\n\n## U\n",
        ),
        (
            "# T\n```\na\n\nb\n```\n",
            "# T\n\n> C\n\n```\na\n\nb\n```\n",
        ),
        (
            "# T\nText.\n```\na\n\nb\n```\n",
            "# T\nText.\n\n> C\n\n```\na\n\nb\n```\n",
        ),
        ("# T\n\nRun:\n\n    a\n", "# T\n\n> C\n\nRun:\n\n    a\n"),
        ("# T\n\nText", "# T\n\nText\n\n> C"),
        ("\u{feff}Text\n", "\u{feff}> C\n\nText\n"),
        (
            "---\r\nname: a\r\n---\r\n\r\nText\r\n",
            "---\r\nname: a\r\n---\r\n\r\n> C\r\n\r\nText\r\n",
        ),
    ] {
        assert_eq!(with_callout(before), after);
    }
}
