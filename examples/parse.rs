//! Reads IR from bytes, looks into it, and shows what an error says.

use veriptx::ir::{Op, text};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let module = text::parse(&text::decode(include_bytes!("particles.ll").to_vec())?)?;
    for kernel in module.definitions().filter(|function| function.is_kernel()) {
        let stores = kernel.insts().filter(|&inst| matches!(kernel[inst].op, Op::Store { .. })).count();
        println!("@{} has {} instructions, of which {stores} are stores", kernel.name, kernel.size());
    }

    let error = text::parse("define i32 @f() {\n  ret i32 %x\n}").unwrap_err();
    println!("{error}");
    assert_eq!((error.line, error.column), (2, 11));
    Ok(())
}
