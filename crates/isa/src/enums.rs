//! The enums whose variants the data files list, and the one constant that the tables' types need.

include!(concat!(env!("OUT_DIR"), "/enums.rs"));
