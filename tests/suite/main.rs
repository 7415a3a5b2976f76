//! The integration tests. Each runs the real binary in a scratch home, with real git and the real
//! embedding model.

mod add;
mod add_url;
mod browse;
mod compatibility;
mod context;
#[cfg(all(unix, debug_assertions))]
mod crash;
#[cfg(all(unix, debug_assertions))]
mod crowd;
#[cfg(all(unix, debug_assertions))]
mod damage;
mod demo;
mod doctor;
mod edit;
mod edit_mv;
mod eval;
#[cfg(all(unix, debug_assertions))]
mod faults;
mod git;
mod hook;
mod hosted;
#[cfg(target_os = "linux")]
mod hostile;
mod index;
mod layers;
#[cfg(target_os = "linux")]
mod limits;
mod links;
mod llm;
mod manual;
mod mcp;
mod memory;
mod openviking;
mod pdf;
mod ranking;
mod recipes;
mod sandbox;
mod saved;
mod search;
mod server;
mod session;
mod setup;
mod skill;
mod store;
mod transfer;
mod watch;
