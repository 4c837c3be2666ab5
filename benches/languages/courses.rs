//! One small exercise in each language, and a class in which no two programs are the same.

pub const STUDENTS: usize = 20;
pub const CASES: usize = 10;

pub struct Course {
    /// The word that picks it on the command line.
    pub name: &'static str,
    /// The most that Fairmark's time may be, as a share of the plain script's.
    pub target: f64,
    pub file: &'static str,
    /// Students take these in turn. Each puts a number of their own in place of `SALT`.
    pub styles: &'static [&'static str],
    /// The keys of a case, in which `LIST` and `WORDS` stand for its numbers.
    pub keys: &'static str,
    /// How the plain script builds a submission, and how it runs one case.
    pub build: &'static [&'static str],
    pub run: &'static [&'static str],
}

const PIPED: &str = "stdin = \"WORDS\\n\"";

pub const ALL: [Course; 6] = [
    Course {
        name: "java",
        target: 0.6,
        file: "Sum.java",
        styles: &[JAVA_SCANNER, JAVA_READER],
        keys: PIPED,
        build: &["javac", "Sum.java"],
        run: &["java", "Sum"],
    },
    Course {
        name: "c++",
        target: 0.75,
        file: "sum.cpp",
        styles: &[CPP_VECTOR, CPP_PLAIN, CPP_VECTOR, CPP_STRINGS],
        keys: PIPED,
        build: &["c++", "sum.cpp", "-o", "sum"],
        run: &["./sum"],
    },
    Course {
        name: "c",
        target: 1.1,
        file: "sum.c",
        styles: &[C],
        keys: PIPED,
        build: &["cc", "sum.c", "-o", "sum", "-lm"],
        run: &["./sum"],
    },
    Course {
        name: "python",
        target: 0.35,
        file: "sums.py",
        styles: &["print(sum(map(int, input().split()), SALT) - SALT)\n"],
        keys: PIPED,
        build: &[],
        run: &["python3", "sums.py"],
    },
    Course {
        name: "call",
        target: 0.4,
        file: "sums.py",
        styles: &[PYTHON_LIBRARY],
        keys: "call = \"total([LIST])\"",
        build: &[],
        run: &["python3", "-c", "from sums import *; print(total([LIST]))"],
    },
    Course {
        name: "repl",
        target: 0.4,
        file: "sums.py",
        styles: &[PYTHON_LIBRARY],
        keys: "repl = \"\"\"\n>>> t = Tally()\n>>> t.add([LIST])\n>>> t.sum\n\"\"\"",
        build: &[],
        run: &["python3", "-c", "from sums import *; t = Tally(); t.add([LIST]); print(t.sum)"],
    },
];

impl Course {
    pub fn source(&self, student: usize) -> String {
        self.styles[student % self.styles.len()].replace("SALT", &student.to_string())
    }
}

pub fn numbers(case: usize) -> impl Iterator<Item = usize> {
    (0..=case).map(|index| index * 37 % 101 + 1)
}

/// Puts a case's numbers into a text.
pub fn fill(text: &str, case: usize) -> String {
    let numbers: Vec<_> = numbers(case).map(|number| number.to_string()).collect();
    text.replace("LIST", &numbers.join(", ")).replace("WORDS", &numbers.join(" "))
}

const JAVA_SCANNER: &str = "import java.util.Scanner;

public class Sum {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long sum = SALT;
        while (in.hasNextLong()) sum += in.nextLong();
        System.out.println(sum - SALT);
    }
}
";

const JAVA_READER: &str = r#"import java.io.*;
import java.util.*;

public class Sum {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        List<Long> values = new ArrayList<>();
        for (String word : in.readLine().split(" ")) values.add(Long.parseLong(word));
        long sum = SALT;
        for (long value : values) sum += value;
        System.out.println(sum - SALT);
    }
}
"#;

const CPP_PLAIN: &str = "#include <iostream>

int main() {
    long value, sum = SALT;
    while (std::cin >> value) sum += value;
    std::cout << sum - SALT << std::endl;
}
";

const CPP_VECTOR: &str = "#include <iostream>
#include <vector>
using namespace std;

int main() {
    vector<long> values;
    for (long value; cin >> value;) values.push_back(value);
    long sum = SALT;
    for (long value : values) sum += value;
    cout << sum - SALT << endl;
}
";

const CPP_STRINGS: &str = "#include <string>
#include <sstream>
#include <iostream>
using namespace std;

int main() {
    string line;
    getline(cin, line);
    istringstream words(line);
    long value, sum = SALT;
    while (words >> value) sum += value;
    cout << sum - SALT << endl;
}
";

const C: &str = r#"#include <stdio.h>

int main(void) {
    long value, sum = SALT;
    while (scanf("%ld", &value) == 1) sum += value;
    printf("%ld\n", sum - SALT);
    return 0;
}
"#;

const PYTHON_LIBRARY: &str = "def total(values):
    return sum(values, SALT) - SALT


class Tally:
    def __init__(self):
        self.sum = 0

    def add(self, values):
        self.sum += total(values)
";
