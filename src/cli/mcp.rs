//! `viking mcp`.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use viking::Result;
use viking::error::IoContext;

use super::{App, Outcome};
use crate::mcp::http::{self, Guard};
use crate::mcp::{self, Access, Server};
use viking::agents::own_model;
use viking::agents::setup::Client;
use viking::model::llm::MARKER_VARIABLE;
use viking::reflect::Unattended;

/// Serve the store to agents over the Model Context Protocol
///
/// It talks on standard input and output, or with --http to any number of clients. On an address
/// other than loopback, clients must send the bearer token in VIKING_MCP_TOKEN.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  viking mcp --read-only\n  viking mcp --http 8737")]
pub struct Args {
    /// Serve Streamable HTTP on this port of 127.0.0.1, or on IP:PORT [default: 8737]
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "8737", value_parser = address)]
    http: Option<SocketAddr>,
    /// Leave out write, add, remember, forget and commit_session
    #[arg(long)]
    read_only: bool,
    /// Let tools read files in this folder outside the store; may be repeated
    #[arg(long, value_name = "DIR")]
    allow_read: Vec<PathBuf>,
    /// Let the add tool fetch any URL or git repository that this machine can reach
    #[arg(long)]
    allow_fetch: bool,
    /// Accept requests that name this host; may be repeated
    #[arg(long, value_name = "NAME", requires = "http")]
    allow_host: Vec<String>,
    /// Accept requests from web pages of this origin; may be repeated
    #[arg(long, value_name = "URL", requires = "http")]
    allow_origin: Vec<String>,
    /// On starting, have this client's own model reflect on the store in the background
    #[arg(long, value_name = "CLIENT", conflicts_with = "read_only")]
    reflect: Option<Client>,
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let port = text.strip_prefix("localhost:").or(text.strip_prefix(':')).unwrap_or(text);
    let local = port.parse::<u16>().map(|port| (Ipv4Addr::LOCALHOST, port).into());
    local.or_else(|_| text.parse()).map_err(|_| "expected a port, or IP:PORT")
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let readable =
            self.allow_read.iter().map(|folder| folder.canonicalize().at("open", folder));
        let access = Access {
            read_only: self.read_only,
            readable: readable.collect::<Result<_>>()?,
            may_fetch: self.allow_fetch,
        };
        let store = app.store()?;
        let server = Server::new(&store, access)?;
        // The model that viking calls may be an agent with this server installed.
        if let Some(client) = self.reflect.filter(|_| std::env::var_os(MARKER_VARIABLE).is_none()) {
            client.require_own_model()?;
            // `status` shows a failure, and a run that ends with the server is picked up by the next.
            let bounds = Unattended { project: None, live: &[] };
            std::thread::spawn(move || _ = own_model::reflect(&store, client, &bounds));
        }
        let Some(address) = self.http else {
            return mcp::serve_stdio(server).map(|()| Outcome::Success);
        };
        let token = std::env::var("VIKING_MCP_TOKEN").ok().map(|token| token.trim().to_owned());
        let token = token.filter(|token| !token.is_empty());
        let guard = Guard { token, hosts: self.allow_host, origins: self.allow_origin };
        http::serve(server, address, guard, |url| {
            if !app.out.json {
                app.out.note(&format!("listening on {url}"));
            }
            app.out.result(&serde_json::json!({ "url": url }), |_| {})
        })?;
        Ok(Outcome::Success)
    }
}
