//! The table of results.

use crate::interpreter::Interpreter;
use crate::measure::Row;

pub fn print_header(peers: &[Interpreter]) {
    let names: String = peers.iter().map(|peer| format!(" |{:>25}", peer.name)).collect();
    println!("{:12}{:>17}{names}", "", "jactl");
    let units = format!("{:>10}{:>7}", "CPU ms", "MiB");
    println!("{:12}{units}{}", "benchmark", format!(" |{units}{:>8}", "ratio").repeat(peers.len()));
}

pub fn print_row(row: &Row) {
    print!("{:12}{}", row.benchmark.name, row.ours);
    for (peer, sample) in row.peers.iter().enumerate() {
        print!(" |{sample}{:8.3}", row.ratio(peer));
    }
    println!();
}

pub fn print_means(rows: &[Row], peers: &[Interpreter]) {
    println!("\nA ratio is jactl's time over the peer's: below 1, jactl is faster.");
    for (peer, Interpreter { name, .. }) in peers.iter().enumerate() {
        let mean = |includes_short: bool| {
            let counted = rows.iter().filter(|row| includes_short || !row.benchmark.is_short);
            geometric_mean(&counted.map(|row| row.ratio(peer)).collect::<Vec<_>>())
        };
        println!("geometric mean over {name}: {} (long runs only: {})", mean(true), mean(false));
    }
}

fn geometric_mean(ratios: &[f64]) -> String {
    match ratios.len() {
        0 => "-".to_owned(),
        count => format!("{:.3}", ratios.iter().product::<f64>().powf(1.0 / count as f64)),
    }
}
