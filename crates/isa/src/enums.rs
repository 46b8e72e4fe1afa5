//! The enums whose variants the data files list.

include!(concat!(env!("OUT_DIR"), "/enums.rs"));
