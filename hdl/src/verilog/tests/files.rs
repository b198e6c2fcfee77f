//! Whole files: their names, their headers, and the presets' cores.

use super::*;

#[test]
fn a_name_must_be_an_identifier_and_no_keyword_or_port() {
    let long = "n".repeat(101);
    for name in [
        "", "9lives", "a b", "../up", "a$b", "é", "module", "logic", "y", &long,
    ] {
        let refused = print_verilog(&Painter::default(), &VerilogOptions::named(name));
        assert!(
            matches!(refused, Err(VerilogError::BadName { .. })),
            "{name}"
        );
    }
}

#[test]
fn the_header_names_the_machine_and_its_name_stays_a_comment() {
    let named = |name: &str| {
        let config = Config {
            name: name.into(),
            ..Config::default()
        };
        let options = VerilogOptions {
            config: Some(&config),
            ..VerilogOptions::named("top")
        };
        print_verilog(&Painter::default(), &options).unwrap()
    };
    let (plain, odd) = (named("my board"), named("x\r\nmodule */ `y \\"));
    assert!(plain.contains("// Machine:    my board\n"));
    assert!(odd.contains(r"x\u{d}\u{a}module \u{2a}\u{2f} \u{60}y \u{5c}"));
    assert_eq!(without_header(&plain), without_header(&odd));
}

#[test]
fn each_presets_core_has_no_lint() {
    if lacks(&["verilator"]) {
        return;
    }
    for name in Config::base_preset_names() {
        let config = Config::preset(name).unwrap();
        lint(&print_core(&config, CORE_MODULE).unwrap());
    }
}

#[test]
fn two_cores_share_a_design_with_or_without_the_timing_cells() {
    if lacks(&["iverilog"]) {
        return;
    }
    let core = |preset, name| print_core(&Config::preset(preset).unwrap(), name).unwrap();
    let both = core("ulx3s-25f", "left") + &core("icebreaker", "right");
    let hinted = format!("iverilog -t null -D{} all.v", timing_cells::DEFINE);
    run(&both, &["iverilog -t null all.v", &hinted]);
}
