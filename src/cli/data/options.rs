//! The options that say how files are decoded and edited.

use std::ffi::OsString;

use clap::Args;
use encoding_rs::Encoding;

#[derive(Args)]
#[group(skip)]
pub struct DataOptions {
    /// Edit each file; with SUFFIX, keep the old one too
    #[arg(long, value_name = "SUFFIX", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "")]
    pub in_place: Option<OsString>,

    /// Read and write in this encoding, such as latin1, and not UTF-8
    #[arg(long, value_name = "LABEL", value_parser = encoding, hide_short_help = true)]
    pub encoding: Option<&'static Encoding>,
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("expected a label such as latin1, windows-1251, shift_jis or utf-16le")
}
