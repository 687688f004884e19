//! The options that say how files are decoded and edited.

use std::ffi::OsString;

use clap::Args;

use crate::runtime::encoder::Charset;

#[derive(Args)]
#[group(skip)]
pub struct DataOptions {
    /// Edit files in place; SUFFIX keeps a backup
    #[arg(long, value_name = "SUFFIX", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "", conflicts_with = "interactive")]
    pub in_place: Option<OsString>,

    /// Read and write this character encoding, such as latin1 or utf-16, instead of UTF-8
    #[arg(long, value_name = "LABEL", value_parser = Charset::for_label)]
    #[arg(hide_short_help = true)]
    pub encoding: Option<Charset>,

    /// Read bytes that are not valid in the encoding as U+FFFD, instead of failing
    #[arg(long, conflicts_with = "in_place", hide_short_help = true)]
    pub lossy: bool,
}
