//! The templates of inline asm and of the intrinsic table, and the constraints on their operands.

/// Fills in `$0`, `${0}`, `${0:x}`, `${:uid}` and `$$`. `operand` spells an operand, from its number and its
/// modifier. The error is a field that stands for nothing.
pub fn fill(
    template: &str,
    unique: u32,
    operand: impl Fn(usize, &str) -> Option<String>,
) -> Result<String, &str> {
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('$') {
        let digits = after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len());
        let field;
        (field, rest) = match (
            after.strip_prefix('$'),
            after.strip_prefix('{').and_then(|inner| inner.split_once('}')),
        ) {
            (Some(after), _) => ("$", after),
            (_, Some(braced)) => braced,
            _ => after.split_at(digits),
        };
        let (number, modifier) = field.split_once(':').unwrap_or((field, ""));
        text += before;
        text += &match field {
            "$" => field.into(),
            ":uid" => unique.to_string(),
            ":comment" => "//".into(),
            _ => number.parse().ok().and_then(|number| operand(number, modifier)).ok_or(field)?,
        };
    }
    Ok(text + rest)
}

/// The constraints on the outputs, and those on the inputs. Clobbers are left out.
pub fn constraints(list: &str) -> (Vec<&str>, Vec<&str>) {
    list.split(',')
        .filter(|text| !text.is_empty() && !text.starts_with('~'))
        .partition(|text| text.starts_with('='))
}

/// The bits in the register that a constraint asks for.
pub fn register_width(constraint: &str) -> Option<u32> {
    let width = |letter| match letter {
        'b' => Some(1),
        'c' | 'h' => Some(16),
        'r' | 'f' => Some(32),
        'l' | 'N' | 'd' => Some(64),
        'q' => Some(128),
        _ => None,
    };
    constraint.chars().find_map(width).filter(|_| !constraint.contains(['*', '{']))
}

/// Whether `template` is one access that mentions no operand twice, so that nothing is computed from its operands.
pub fn is_lone_access(template: &str) -> bool {
    let number = |rest: &str| {
        rest.trim_start_matches('{').chars().take_while(char::is_ascii_digit).collect::<String>()
    };
    let mut mentioned = rustc_hash::FxHashSet::default();
    let opcode =
        template.split_whitespace().find(|word| !word.starts_with('@')).and_then(|it| it.split('.').next());
    template.matches(';').count() == 1
        && opcode.is_some_and(|it| ["ld", "st", "cp", "red", "ldmatrix", "stmatrix"].contains(&it))
        && template.split('$').skip(1).all(|rest| mentioned.insert(number(rest)))
}
