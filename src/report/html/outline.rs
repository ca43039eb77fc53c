//! Splits IR or PTX into its functions, so that each can stand beside the one of its name.

use indexmap::IndexMap;

use super::tokens;

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
}

pub struct Outline<'a> {
    pub is_ptx: bool,
    pub functions: IndexMap<String, Vec<Line<'a>>>,
    /// The lines outside the functions, but for those that are blank.
    pub rest: Vec<Line<'a>>,
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str) -> Self {
        let lines = Vec::from_iter(text.lines().zip(1..).map(|(text, number)| Line { number, text }));
        let is_ptx = lines.iter().any(|line| line.text.trim_start().starts_with(".version"));
        let (mut this, mut lines) =
            (Self { is_ptx, functions: IndexMap::new(), rest: Vec::new() }, &lines[..]);
        while let Some(first) = lines.first() {
            let name = if is_ptx { ptx_name(first.text) } else { ir_name(first.text) };
            let (length, has_body) = if name.is_some() { extent(lines, is_ptx) } else { (1, false) };
            let (item, after) = lines.split_at(length);
            match name.filter(|name| has_body && !this.functions.contains_key(name)) {
                Some(name) => drop(this.functions.insert(name, item.to_vec())),
                None => this.rest.extend(item.iter().filter(|line| !line.text.trim().is_empty())),
            }
            lines = after;
        }
        this
    }
}

fn ir_name(line: &str) -> Option<String> {
    let mut tokens = tokens::of(line);
    tokens.next().filter(|&first| first == "define")?;
    tokens.find_map(tokens::global_name)
}

fn ptx_name(line: &str) -> Option<String> {
    let line = Some(line.trim_start()).filter(|it| it.starts_with('.'))?;
    let rest = [".entry", ".func"].into_iter().find_map(|it| line.split_once(it))?.1.trim_start();
    // The results come before the name.
    let rest = if rest.starts_with('(') { rest.split_once(')')?.1.trim_start() } else { rest };
    rest.split(['(', ' ', '\t']).next().filter(|name| !name.is_empty()).map(String::from)
}

/// How many lines the function that starts `lines` takes, and whether it is more than a prototype.
fn extent(lines: &[Line<'_>], is_ptx: bool) -> (usize, bool) {
    let mut depth = 0isize;
    for (index, line) in lines.iter().enumerate() {
        let mut last = None;
        let mut see = |byte: u8| {
            depth += isize::from(byte == b'{') - isize::from(byte == b'}');
            last = Some(byte);
        };
        if is_ptx {
            line.text.split("//").take(1).flat_map(|code| code.trim_end().bytes()).for_each(&mut see);
        } else {
            tokens::of(line.text).filter_map(|token| token.bytes().next()).for_each(&mut see);
        }
        if let (..=0, Some(end @ (b'}' | b';'))) = (depth, last) {
            return (index + 1, end == b'}');
        }
    }
    (lines.len(), true)
}

#[test]
fn functions_are_found_however_they_are_laid_out() {
    let found = |text| {
        let Outline { functions, rest, .. } = Outline::new(text);
        let functions = functions.iter().map(|(name, it)| format!("{name} {}+{}", it[0].number, it.len()));
        Vec::from_iter(functions.chain(rest.iter().map(|it| it.number.to_string()))).join(", ")
    };
    let ir = "define void @a() { ret void }\n\n define {i8} @\"b c\"()\n{ ; }\nret {i8} { i8 0 }\n}\n@v = global i8 0";
    assert_eq!(found(ir), "a 1+1, b c 3+4, 7");
    let ptx = ".version 8.0\n.func (.param .b32 r) f(\n)\n;\n.func (.param .b32 r) f()\n{ { ret; }\n} // {\n\
               .visible .entry k(\n)\n{";
    assert_eq!(found(ptx), "f 5+3, k 8+3, 1, 2, 3, 4");
}
