//! `--link`, libdevice and `__nvvm_reflect`.

use std::fs;
use std::path::Path;
use std::process::Command;

use veriptx::ir::{Linkage, Module, text};
use veriptx::link::{self, Reflection};

const CALLER: &str = "declare float @__nv_sinf(float)
define ptx_kernel void @k(ptr %p) {
  %x = load float, ptr %p
  %y = call float @__nv_sinf(float %x)
  store float %y, ptr %p
  ret void
}";

fn linked(module: &str, libraries: &[&str]) -> Result<Module, link::Error> {
    let mut module = text::parse(module).unwrap();
    link::link(&mut module, &Vec::from_iter(libraries.iter().map(|it| text::parse(it).unwrap())))?;
    Ok(text::parse(&module.to_string()).expect("what is linked reads back"))
}

fn joined(first: &str, second: &str) -> Result<String, String> {
    let mut module = text::parse(first).unwrap();
    link::join(&mut module, &[text::parse(second).unwrap()], 1).map_err(|it| it.to_string())?;
    Ok(text::parse(&module.to_string()).expect("what is joined reads back").to_string())
}

/// The exit status and standard error of `opt k.ll` in `folder`, and what it printed.
fn opt(folder: &Path, arguments: &str, environment: &[(&str, &Path)]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_veriptx"));
    if !environment.is_empty() {
        command.env_clear().envs(environment.iter().copied());
    }
    let output = command
        .current_dir(folder)
        .args(["opt", "-q", "k.ll"])
        .args(arguments.split_whitespace())
        .output()
        .unwrap();
    let [stderr, stdout] = [output.stderr, output.stdout].map(|it| String::from_utf8(it).unwrap());
    (output.status.code().unwrap(), stderr, stdout)
}

fn folder_with(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    folder
}

#[test]
fn only_what_is_used_comes_in_from_whichever_library_has_it() {
    let module = "declare void @a()\ndeclare void @idle()\ndefine void @f() {\n call void @a()\n ret void\n}";
    let first = "define void @b() {\n ret void\n}\ndefine void @idle() {\n ret void\n}";
    let second = "declare void @b()\ndeclare void @nowhere()
        define void @a() {\n call void @b()\n call void @nowhere()\n ret void\n}";
    let module = linked(module, &[first, second]).unwrap();
    let names = Vec::from_iter(module.definitions().map(|it| (it.name.as_str(), it.linkage)));
    assert_eq!(names, [("a", Linkage::Internal), ("f", Linkage::External), ("b", Linkage::Internal)]);
    assert!(!module.functions["nowhere"].has_body());
}

#[test]
fn local_names_types_and_metadata_are_kept_apart() {
    let module = "%pair = type { i8, i8 }\n@count = internal global i32 1\ndeclare i32 @get(ptr)
        define i32 @f(ptr %p) {\n %x = call i32 @get(ptr %p), !range !0\n ret i32 %x\n}\n!0 = !{i32 0, i32 9}";
    let library = "%pair = type { i64, i32 }\n@count = internal global i32 2
        define i32 @get(ptr %pair) {
          %q = getelementptr %pair, ptr %pair, i64 0, i32 1
          %x = load i32, ptr @count, !range !0
          store i32 %x, ptr %q
          ret i32 %x
        }\n!0 = !{i32 2, i32 3}";
    let text = linked(module, &[library]).unwrap().to_string();
    for expected in [
        "%pair.linked1 = type { i64, i32 }",
        "@count = internal global i32 1",
        "@count.linked1 = internal global i32 2",
        "getelementptr %pair.linked1, ptr %0",
        "load i32, ptr @count.linked1, align 4, !range !1",
        "!1 = !{i32 2, i32 3}",
    ] {
        assert!(text.contains(expected), "{expected}\n{text}");
    }
}

#[test]
fn metadata_that_is_passed_to_a_call_comes_along() {
    let kernel = "define ptx_kernel void @k() {
          call void @llvm.experimental.noalias.scope.decl(metadata !0)
          ret void
        }\n!0 = !{!1}\n!1 = distinct !{!1, !2, !\"scope\"}\n!2 = distinct !{!2}";
    assert!(joined("", kernel).unwrap().contains("!1 = distinct !{!1, !2, !\"scope\"}"));
}

#[test]
fn the_first_definition_of_a_name_is_the_one() {
    let module = "declare i32 @a()\ndefine i32 @own() {\n %x = call i32 @a()\n ret i32 %x\n}";
    let first = "define i32 @b() {\n ret i32 1\n}";
    let second = "define i32 @b() {\n ret i32 2\n}\ndefine i32 @own() {\n ret i32 3\n}
        define i32 @a() {\n %x = call i32 @b()\n %y = call i32 @own()\n ret i32 %x\n}";
    let text = linked(module, &[first, second]).unwrap().to_string();
    assert!(
        text.contains("ret i32 1") && !text.contains("ret i32 2") && !text.contains("ret i32 3"),
        "{text}"
    );
}

#[test]
fn what_does_not_fit_is_refused() {
    let user = "target triple = \"nvptx64-nvidia-cuda\"\ndeclare void @a()\ndefine void @f() {\n call void @a()\n ret void\n}";
    let message = |library| linked(user, &[library]).unwrap_err().to_string();
    assert!(
        message("target triple = \"x86_64-linux\"\ndefine void @a() {\n ret void\n}").contains("`x86_64`")
    );
    assert!(message("@a = global i32 0").contains("not the kind"));
}

#[test]
fn a_later_definition_gives_way_only_as_it_would_in_a_linker() {
    let helper = |linkage, value| format!("define {linkage} i32 @h() {{\n ret i32 {value}\n}}");
    for (first, second, may_join) in [
        ("", "", false),
        ("weak", "", false),
        ("available_externally", "linkonce_odr", false),
        ("", "weak", true),
        ("linkonce_odr", "linkonce_odr", true),
    ] {
        match joined(&helper(first, 1), &helper(second, 2)) {
            Ok(text) => assert!(may_join && text.contains("ret i32 1"), "{first}, {second}: {text}"),
            Err(message) => {
                assert!(!may_join && message.contains("defines @h too"), "{first}, {second}: {message}")
            }
        }
    }
    assert!(joined("@n = weak global i32 0", "@n = weak global i128 0").is_err());
}

#[test]
fn what_the_host_sees_of_a_later_input_stays() {
    let keeping = |name| {
        format!(
            "@{name} = internal global i32 3
             @llvm.used = appending global [1 x ptr] [ptr @{name}], section \"llvm.metadata\"\n"
        )
    };
    let second =
        keeping("v") + "@m = global i32 0\n!nvvm.annotations = !{!0}\n!0 = !{ptr @m, !\"managed\", i32 1}";
    let text = joined(&keeping("v"), &second).unwrap();
    for expected in
        ["[2 x ptr] [ptr @v, ptr @v.linked1]", "@m = global i32 0", "!{ptr @m, !\"managed\", i32 1}"]
    {
        assert!(text.contains(expected), "{expected}\n{text}");
    }
}

#[test]
fn one_declaration_serves_both_inputs() {
    let user = "@c = external global i32, align 64\n@p = global ptr @c";
    let text = joined("@c = external constant i32, align 4", user).unwrap();
    assert!(text.contains("@c = external global i32, align 64"), "{text}");
}

#[test]
fn an_input_is_refused_that_would_mean_something_else() {
    let kernel =
        |linkage, body| format!("define {linkage} ptx_kernel void @k(ptr %p) {{\n{body}\n ret void\n}}\n");
    let (idle, local) = (kernel("", ""), "define internal void @k() {\n ret void\n}");
    let short = "target datalayout = \"e-p3:32:32\"\n";
    let constructors = "@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] \
                        [{ i32, ptr, ptr } { i32 0, ptr @c, ptr null }]\ndefine void @c() {\n ret void\n}";
    for (first, second, why) in [
        ("", "module asm \".global .u32 v;\"".into(), "`module asm`"),
        ("", constructors.into(), "`llvm.global_ctors`"),
        ("", "!llvm.module.flags = !{!0}\n!0 = !{i32 4, !\"nvvm-reflect-ftz\", i32 1}".into(), "flags"),
        (
            short,
            kernel("", "%q = getelementptr { ptr addrspace(3), i32 }, ptr %p, i32 0, i32 1"),
            "data layout",
        ),
        (local, kernel("weak_odr", ""), "local to the input"),
        (&idle, kernel("internal", ""), "by which the host finds it"),
    ] {
        let message = joined(first, &second).unwrap_err();
        assert!(message.contains(why), "{why}: {message}");
    }
    assert!(joined(short, &idle).is_ok());
}

#[test]
fn libdevice_takes_the_mode_that_its_callers_agree_on() {
    const FLUSHES: &str = r#""denormal-fp-math-f32"="preserve-sign""#;
    let flushing = CALLER.replace("(ptr %p) {", &format!("(ptr %p) {FLUSHES} {{"));
    let other = "define float @f(float %x) {\n %y = call float @__nv_sinf(float %x)\n ret float %y\n}";
    for (program, inherits) in [(flushing.clone(), true), (format!("{flushing}\n{other}"), false)] {
        let mut library = text::parse("define float @__nv_sinf(float %x) {\n ret float %x\n}").unwrap();
        link::inherit_float_modes(&text::parse(&program).unwrap(), &mut library);
        assert_eq!(library.to_string().contains(FLUSHES), inherits, "{library}");
    }
}

#[test]
fn reflection_removes_what_the_architecture_rules_out() {
    let source = "@arch = private constant [12 x i8] c\"__CUDA_ARCH\\00\"
        @ftz = private constant [11 x i8] c\"__CUDA_FTZ\\00\"
        declare i32 @__nvvm_reflect(ptr)
        define i32 @f(i32 %x) {
        entry:
          %arch = call i32 @__nvvm_reflect(ptr @arch)
          %new = icmp sge i32 %arch, 800
          br i1 %new, label %ampere, label %done
        ampere:
          %sum = call i32 @llvm.nvvm.redux.sync.add(i32 %x, i32 -1)
          br label %done
        done:
          %r = phi i32 [ %sum, %ampere ], [ %x, %entry ]
          %ftz = call i32 @__nvvm_reflect(ptr @ftz)
          %s = add i32 %r, %ftz
          ret i32 %s
        }
        !llvm.module.flags = !{!0}\n!0 = !{i32 4, !\"nvvm-reflect-ftz\", i32 1}";
    for (arch, has_redux) in [("sm_75", false), ("sm_80", true)] {
        let mut module = text::parse(source).unwrap();
        Reflection::new(&module, arch.parse().unwrap()).resolve(&mut module);
        let text = text::parse(&module.to_string()).unwrap().to_string();
        assert_eq!(text.contains("%sum = call"), has_redux, "{text}");
        assert!(
            text.contains("add i32 %r, 1") && !text.contains("__nvvm_reflect") && !text.contains("__CUDA"),
            "{text}"
        );
    }
}

/// `./x test` puts the wheel's ptxas on `PATH`, and libdevice is beside it.
#[test]
fn libdevice_is_found_linked_and_proved() {
    if Command::new("llvm-dis-22").arg("--version").output().is_err() {
        assert!(std::env::var_os("CI").is_none(), "CI needs llvm-dis-22");
        return eprintln!("llvm-dis-22 is not installed, so libdevice is not linked");
    }
    let folder = folder_with(&[("k.ll", CALLER.replace("sinf", "fabsf").as_bytes())]);
    let (status, stderr, ptx) = opt(folder.path(), "--emit=ptx --validate=strict", &[]);
    assert_eq!((status, stderr.as_str()), (0, ""));
    assert!(ptx.contains("abs.f32") && !ptx.contains(".extern") && !ptx.contains("__nv_sinf"), "{ptx}");
    assert!(opt(folder.path(), "--emit=ptx --no-libdevice", &[]).2.contains(".extern .func"));
}

#[test]
fn each_kind_of_installation_is_searched() {
    let stand_in = b"define float @__nv_sinf(float %x) {\n ret float 4.0\n}";
    for (variable, root) in [
        ("CUDA_HOME", ""),
        ("VIRTUAL_ENV", "lib/python3.12/site-packages/nvidia/cuda_nvcc/"),
        ("PYTHONPATH", "nvidia/cu13/"),
    ] {
        let folder = folder_with(&[
            ("k.ll", CALLER.as_bytes()),
            (&format!("{root}nvvm/libdevice/libdevice.10.bc"), stand_in),
        ]);
        let (status, stderr, ptx) = opt(folder.path(), "--emit=ptx", &[(variable, folder.path())]);
        assert!(status == 0 && stderr.is_empty() && !ptx.contains(".extern"), "{variable}: {stderr}{ptx}");
    }
}

#[test]
fn bitcode_needs_llvm_dis() {
    let bitcode = "nvvm/libdevice/libdevice.10.bc";
    let folder = folder_with(&[("k.ll", CALLER.as_bytes()), (bitcode, b"BC\xC0\xDE")]);
    let environment = [("PATH", folder.path()), ("CUDA_HOME", folder.path())];
    let (status, stderr, _) = opt(folder.path(), &format!("--link {bitcode}"), &environment);
    assert!(status == 2 && stderr.contains("llvm-dis is not on PATH"), "{stderr}");

    let (status, stderr, ptx) = opt(folder.path(), "--emit=ptx", &environment);
    assert!(status == 2 && ptx.is_empty(), "{stderr}");
    assert!(
        stderr.contains("@__nv_sinf needs libdevice") && stderr.contains("llvm-dis is not on PATH"),
        "{stderr}"
    );
}
