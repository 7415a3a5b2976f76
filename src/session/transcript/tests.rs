use serde_json::json;

use super::*;

fn read_with(records: &[Value], settings: &SessionsConfig) -> Transcript {
    Transcript::parse(
        &records.iter().map(|record| format!("{record}\n")).collect::<String>(),
        settings,
    )
}

fn lines(transcript: &Transcript) -> Vec<String> {
    transcript.turns.iter().map(|turn| format!("{}: {}", turn.speaker, turn.text)).collect()
}

fn parse(text: &str) -> Transcript {
    Transcript::parse(text, &SessionsConfig::default())
}

#[test]
fn claude_code_keeps_what_a_person_typed() {
    let user = |uuid: &str, content: Value| json!({"type": "user", "uuid": uuid, "sessionId": "s1", "message": {"role": "user", "content": content}});
    let flagged = |flag: &str| json!({"type": "user", flag: true, "message": {"content": flag}});
    let records = [
        json!({"type": "file-history-snapshot"}),
        user(
            "1",
            json!(
                "<system-reminder>x</system-reminder>Build it.<viking-context a=\"b\">\nI use vim.\n</viking-context>"
            ),
        ),
        user("1", json!("Build it.")),
        json!({"type": "assistant", "message": {"id": "m", "content": [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "On it."}]}}),
        json!({"type": "assistant", "message": {"id": "m", "content": [{"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "make\nall"}}]}}),
        user(
            "2",
            json!([{"type": "tool_result", "tool_use_id": "t", "is_error": true, "content": "Exit code 2\ncc a.c\n\u{1b}[31merror\u{1b}[0m: no cc"}]),
        ),
        user("3", json!([{"type": "text", "text": "[Request interrupted by user]"}])),
        flagged("isMeta"),
        flagged("isCompactSummary"),
        flagged("isSidechain"),
        json!({"type": "attachment", "attachment": {"type": "hook_additional_context", "content": ["I use vim."]}}),
        json!({"type": "attachment", "attachment": {"type": "queued_command", "prompt": "And test."}}),
    ];
    let read = read_with(&records, &SessionsConfig::default());
    assert_eq!(
        lines(&read),
        [
            "user: Build it.",
            "assistant: On it.",
            "tool: - Bash $ make all → failed: error: no cc",
            "user: And test."
        ]
    );
    assert_eq!((read.id.unwrap().as_str(), read.unknown_records, read.faults), ("s1", 2, vec![]));
    let all =
        read_with(&records, &SessionsConfig { tool_results: true, subagents: true, track: true });
    assert_eq!(
        lines(&all)[3..5],
        ["result: Exit code 2\ncc a.c\nerror: no cc", "subagent: isSidechain"]
    );
}

#[test]
fn codex_keeps_each_message_once() {
    let record = |payload: Value| json!({"timestamp": "2031-05-03T10:00:00.000Z", "type": "response_item", "payload": payload});
    let item = |role: &str, texts: &[&str]| {
        let content: Vec<_> =
            texts.iter().map(|text| json!({"type": "input_text", "text": text})).collect();
        record(json!({"type": "message", "role": role, "content": content}))
    };
    let event = record(json!({"type": "user_message", "message": "yes"}));
    let records = [
        json!({"type": "session_meta", "payload": {"id": "c1"}}),
        item("developer", &["Be good."]),
        item(
            "user",
            &[
                "# AGENTS.md instructions for /x\nAlways use tabs.",
                "<environment_context>x</environment_context>",
                "yes",
            ],
        ),
        event.clone(),
        event,
        item("user", &["yes"]),
        record(
            json!({"type": "function_call", "call_id": "a", "name": "shell", "arguments": "{\"command\": [\"bash\", \"-lc\", \"make\"]}"}),
        ),
        record(
            json!({"type": "function_call_output", "call_id": "a", "output": "{\"output\": \"no rule\", \"metadata\": {\"exit_code\": 2}}"}),
        ),
        record(
            json!({"type": "item_completed", "item": {"type": "AgentMessage", "content": [{"type": "Text", "text": "Done."}]}}),
        ),
        item("assistant", &["Done."]),
    ];
    let read = read_with(&records, &SessionsConfig::default());
    assert_eq!(
        lines(&read),
        ["user: yes", "user: yes", "tool: - shell $ make → failed: no rule", "assistant: Done."]
    );
    assert_eq!(read.id.unwrap().as_str(), "c1");
}

#[test]
fn an_opencode_export_is_one_object() {
    let export = json!({"info": {"id": "ses_1"}, "messages": [
        {"info": {"role": "user", "time": {"created": 1935568800000u64}}, "parts": [{"type": "text", "text": "Hi"}, {"type": "text", "text": "x", "synthetic": true}]},
        {"info": {"role": "assistant"}, "parts": [{"type": "tool", "tool": "read", "state": {"status": "completed", "input": {"filePath": "a.rs"}, "output": "fn"}}]},
    ]});
    let read = parse(&format!("{export:#}"));
    assert_eq!(lines(&read), ["user: Hi", "tool: - read a.rs → ok"]);
    assert_eq!(read.turns[0].time, "2031-05-03T10:00".parse().ok());
}

#[test]
fn lines_and_arrays_read_alike() {
    let (a, b) = (
        r#"{"role": "user", "content": "a \ud83d"}"#,
        r#"{"Role": "Assistant", "content": [{"text": "b"}]}"#,
    );
    for text in [
        format!("{a}\n\n{b}"),
        format!("{a}\r{b}"),
        format!("[{a}, {b}]"),
        format!("[\n  {a},\n  {b}\n]\n"),
    ] {
        assert_eq!(lines(&parse(&text)), ["user: a \u{fffd}", "assistant: b"], "{text}");
    }
}

#[test]
fn a_fault_costs_only_its_own_line() {
    let good = r#"{"role": "user", "content": "a"}"#;
    let read = parse(&format!(
        "{{\"role\": \"user\",\n{good}\nnonsense\n{{\"role\": \"x\"}}\n{good}\n{{\"role\": \"us"
    ));
    assert_eq!(read.faults.iter().map(|(line, _)| *line).collect::<Vec<_>>(), [1, 3, 4]);
    assert_eq!((read.turns.len(), read.torn_line), (2, Some(6)));
}

#[test]
fn spellings_of_one_time_agree() {
    for text in [
        "2031-05-23T13:56:00Z",
        "2031-05-23 13:56",
        "2031-05-23T15:56:00+02:00",
        "1:56 pm on 23 May, 2031",
        "5/23/2031 13:56",
        "1937310960",
        "1937310960000",
    ] {
        assert_eq!(parse_time(text).ok(), "2031-05-23T13:56".parse().ok(), "{text}");
    }
    assert_eq!(parse_time("01/02/2031 10:00"), Err(date::DateError::Ambiguous));
}

#[test]
fn any_transcript_gives_printable_turns_and_a_bad_line_costs_only_itself() {
    let samples = [
        r#"{"role":"user","name":"Dana","content":"Hi \ud83d <viking>x</viking>","timestamp":"3 May 2031 10:15 pm"}"#,
        r#"{"type":"assistant","uuid":"1","timestamp":1935569700000,"message":{"content":[{"type":"tool_use","id":"t","name":"Bash","input":{"command":"make"}},{"type":"tool_result","tool_use_id":"t","is_error":true,"content":"error: no"}]}}"#,
        r#"{"type":"response_item","payload":{"type":"function_call","name":"shell","call_id":"c","arguments":"{\"cmd\":\"ls\"}"}}"#,
        "[\n {\"role\": \"user\", \"content\": \"a\"},\n {\"info\": {\"role\": \"assistant\"}, \"parts\": [{\"type\": \"text\", \"text\": \"b\"}]}\n]",
    ];
    let settings = SessionsConfig { tool_results: true, ..SessionsConfig::default() };
    crate::fuzz::check(&samples, |text| {
        let read = Transcript::parse(text, &settings);
        let is_stray = |c: char| c.is_control() && !"\n\t".contains(c);
        assert!(
            read.turns.iter().all(|turn| !turn.text.is_empty() && !turn.text.contains(is_stray))
        );
        let lines = 1..=text.split(['\n', '\r']).count() as u32;
        assert!(
            read.faults
                .iter()
                .map(|(line, _)| line)
                .chain(&read.torn_line)
                .all(|line| lines.contains(line))
        );

        let good = r#"{"role":"user","content":"Kept."}"#;
        let turns = Transcript::parse(&format!("{good}\n{text}\n{good}\n"), &settings).turns;
        assert_eq!(turns.iter().filter(|turn| turn.text == "Kept.").count(), 2);
    });
}

#[test]
fn any_time_that_is_read_can_be_written_and_read_again() {
    crate::fuzz::check(
        &["2031-05-03T10:15:00+02:00", "3 May 2031 10:15:07 pm", "1935569700000"],
        |text| {
            if let Ok(time) = parse_time(text) {
                assert_eq!(parse_time(&time.to_string()), Ok(time));
            }
        },
    );
}
