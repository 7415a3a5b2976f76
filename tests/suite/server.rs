//! Stand-ins for a web server and a model server, on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

/// A status that stands for never answering.
pub const STALL: u16 = 0;
/// A head that stands for the same.
pub const SILENCE: &str = "";

pub struct Answer {
    /// The status and any headers. With a `content-length` of its own, the connection stays open.
    pub head: String,
    pub body: Vec<u8>,
}

/// Answers each request with the status and body that `answer` gives, until it gives none. Returns
/// the base URL and the requests as they come.
pub fn serve(
    mut answer: impl FnMut(&str) -> Option<(u16, String)> + Send + 'static,
) -> (String, Receiver<String>) {
    let (url, requests) = serve_raw(move |request| {
        let (status, body) = answer(request)?;
        let head = if status == STALL { SILENCE.to_owned() } else { format!("{status} X") };
        Some(Answer { head, body: body.into() })
    });
    (format!("{url}/v1"), requests)
}

pub fn serve_raw(
    mut answer: impl FnMut(&str) -> Option<Answer> + Send + 'static,
) -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (sender, requests) = channel();
    std::thread::spawn(move || {
        for stream in listener.incoming() {
            let mut stream = BufReader::new(stream.unwrap());
            let mut request = String::new();
            while !request.ends_with("\r\n\r\n") && stream.read_line(&mut request).unwrap() > 0 {}
            let length = request
                .lines()
                .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
            stream.by_ref().take(length.unwrap_or(0)).read_to_string(&mut request).unwrap();
            let Some(Answer { mut head, body }) = answer(&request) else { return };
            sender.send(request).unwrap();
            let stalls = head == SILENCE || head.contains("content-length");
            if !stalls {
                head += &format!("\r\ncontent-length: {}", body.len());
            }
            if head != SILENCE {
                let head = format!("HTTP/1.1 {head}\r\nconnection: close\r\n\r\n");
                stream.get_mut().write_all(&[head.as_bytes(), &body].concat()).unwrap();
            }
            if stalls {
                let _ = stream.read_line(&mut String::new());
            }
        }
    });
    (url, requests)
}
