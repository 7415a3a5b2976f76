//! The integration tests. Each runs the real binary in a scratch home, with real git and the real
//! embedding model.

mod add;
mod add_url;
mod backup;
mod browse;
mod change_of_mind;
mod compatibility;
#[cfg(all(target_os = "linux", debug_assertions))]
mod confined;
mod conflict;
mod context;
mod context_notes;
mod context_time;
mod context_turns;
#[cfg(all(unix, debug_assertions))]
mod crash;
#[cfg(all(unix, debug_assertions))]
mod crash_cases;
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
mod forget;
mod git;
#[cfg(all(unix, debug_assertions))]
mod git_states;
mod hook;
mod hosted;
#[cfg(target_os = "linux")]
mod hostile;
mod index;
mod layering;
mod layers;
#[cfg(target_os = "linux")]
mod limits;
mod links;
mod llm;
mod manual;
mod mcp;
mod memory;
mod openviking;
#[cfg(all(unix, debug_assertions))]
mod other_writers;
mod pdf;
mod ranking;
mod recipes;
#[cfg(all(unix, debug_assertions))]
mod recovery;
mod reflect;
mod released;
mod review;
mod sandbox;
mod saved;
mod search;
mod searcher;
mod server;
mod session;
mod setup;
#[cfg(unix)]
mod side_effects;
#[cfg(all(unix, debug_assertions))]
mod simulation;
mod skill;
mod standing;
mod store;
mod transfer;
#[cfg(unix)]
mod turns;
#[cfg(unix)]
mod unattended;
mod watch;
