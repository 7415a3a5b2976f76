//! The user's words that reach a transcript as the result of a tool: answers to the agent's
//! questions, and the reason given for refusing a call.

use serde_json::Value;

use crate::markdown::prose;

/// Claude Code's, OpenCode's, Codex's and Gemini's. No other tool's output can pass for the user.
const QUESTION_TOOLS: [&str; 4] = ["AskUserQuestion", "question", "request_user_input", "ask_user"];
const AFTER_ANSWERS: &str = ". You can now continue";
const REFUSAL: &str = "The user doesn't want to proceed with this tool use.";
const BEFORE_REASON: &str = "the user said:\n";
/// What Claude Code says there in the user's place.
const NO_REASON: &str = "The user wants to clarify";

/// The questions in a call's `input`, as a list, if it is a call that asks the user.
pub fn questions(tool: &str, input: &Value) -> Option<Value> {
    QUESTION_TOOLS.contains(&tool).then(|| input["questions"].clone())
}

/// Each answer in `output` below its question, which is quoted, since it is the agent's.
pub fn message(questions: &Value, output: &str) -> String {
    let by_id = serde_json::from_str::<Value>(output).map(|mut reply| reply["answers"].take());
    let pairs: Vec<(String, String)> = match by_id {
        Ok(answers) => {
            let pair = |(number, asked): (usize, &Value)| {
                let answer =
                    &answers[asked["id"].as_str().map_or(number.to_string(), str::to_owned)];
                let texts = super::texts(answer.get("answers").unwrap_or(answer));
                Some((asked["question"].as_str()?.to_owned(), texts.join("\n")))
            };
            questions.as_array().into_iter().flatten().enumerate().filter_map(pair).collect()
        }
        Err(_) => in_prose(output),
    };
    let answered = pairs.iter().filter(|(_, answer)| !["", "Unanswered"].contains(&answer.trim()));
    let quoted =
        answered.map(|(question, answer)| format!("> {}\n\n{answer}", prose::one_line(question)));
    quoted.collect::<Vec<_>>().join("\n\n")
}

/// Reads `…: "Question"="Answer", "Question"="Answer". You can now continue…`.
fn in_prose(output: &str) -> Vec<(String, String)> {
    let list = output.split_once(": \"").map_or("", |(_, list)| list);
    let list = list.rsplit_once(AFTER_ANSWERS).map_or(list, |(list, _)| list);
    let pieces: Vec<&str> = list.split("\"=\"").collect();
    let (mut question, mut pairs) = (pieces[0], Vec::new());
    for (at, piece) in pieces.iter().enumerate().skip(1) {
        let split = piece.split_once("\", \"").or_else(|| piece.rsplit_once(", \""));
        let (answer, next) = split.filter(|_| at + 1 < pieces.len()).unwrap_or((piece, ""));
        let answer = match answer.split_once("\" user notes: ") {
            Some((chosen, notes)) if chosen != notes => format!("{chosen}\n{notes}"),
            Some((chosen, _)) => chosen.to_owned(),
            None => answer.trim_end_matches('"').to_owned(),
        };
        pairs.push((std::mem::replace(&mut question, next).to_owned(), answer));
    }
    pairs
}

/// What the user typed on refusing a call, if the `output` of that failed call has it.
pub fn reason_for_refusal(output: &str) -> Option<&str> {
    let reason = output.strip_prefix(REFUSAL)?.split_once(BEFORE_REASON)?.1;
    Some(reason).filter(|reason| !reason.starts_with(NO_REASON))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_answer_stands_below_its_question() {
        let prose = "User has answered your questions: \"Which queue?\"=\"SQS\", \"Keep \"v1\"?\"=\"No\" \
            user notes: nobody calls it. You can now continue with the user's answers in mind.";
        let expected = "> Which queue?\n\nSQS\n\n> Keep \"v1\"?\n\nNo\nnobody calls it";
        assert_eq!(message(&Value::Null, prose), expected);

        let asked =
            json!([{"id": "queue", "question": "Which queue?"}, {"id": "x", "question": "And?"}]);
        let reply = json!({"answers": {"queue": {"answers": ["SQS"]}}}).to_string();
        assert_eq!(message(&asked, &reply), "> Which queue?\n\nSQS");
        assert_eq!(message(&asked, "The question was dismissed."), "");
    }
}
