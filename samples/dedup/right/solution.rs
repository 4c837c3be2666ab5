//! Prints each list of the input without its repeats.

fn main() {
    for line in std::io::stdin().lines() {
        let line = line.expect("the input is text");
        let line = line.trim();
        let mut quoted = false;
        let ends_an_item = |c| {
            quoted ^= c == '\'';
            c == ',' && !quoted
        };
        let mut kept = Vec::new();
        for item in line[1..line.len() - 1].split(ends_an_item).map(str::trim) {
            if !item.is_empty() && !kept.contains(&item) {
                kept.push(item);
            }
        }
        println!("[{}]", kept.join(", "));
    }
}
