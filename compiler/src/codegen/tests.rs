//! Listings of small functions, as examples of what one template can hold.

use reduceron_formats::Config;

use super::*;
use crate::front_end;
use crate::optimise::{Level, Options, optimise};

fn optimised(source: &str, level: Level) -> Program {
    let options = Options {
        level,
        ..Options::default()
    };
    optimise(front_end("test.fl", source.as_bytes()).unwrap(), &options)
}

fn generated(source: &str, config: &Config, style: Style) -> Result<Image, TooLarge> {
    let program = optimised(source, Level::O0);
    let graph = FlowGraph::new(&program, config, style);
    graph.image(&program, config, style)
}

/// The templates that come from the function `f`. `main` takes input, so that nothing is known.
fn listing_of_f(f: &str, use_of_n: &str, style: Style) -> String {
    let source = format!(
        "{f}\nopaque n = if n == 0 then opaque 1 else id\nmain = ld32 0 0 (\\n -> {use_of_n})"
    );
    let listing = listing(&generated(&source, &Config::default(), style).unwrap());
    let is_of_f = |paragraph: &&str| paragraph.contains("  -- f:");
    let paragraphs: Vec<&str> = listing.split("\n\n").filter(is_of_f).collect();
    paragraphs.join("\n")
}

#[test]
fn a_lazy_list_step_allocates_shares_and_returns_at_once() {
    let source = "f [] = []\nf (x : xs) = x : x : f xs";
    insta::assert_snapshot!(listing_of_f(
        source,
        "head (f (opaque n [[n]]))",
        Style::PLAIN
    ));
}

#[test]
fn a_search_compares_and_reads_the_next_node_at_once() {
    let source = "f y [] = 0\nf y (x : xs) = if x == y then 1 else f y xs";
    insta::assert_snapshot!(listing_of_f(source, "f n (opaque n [n + 1])", Style::FAST));
}

#[test]
fn a_wide_constructor_continues_in_a_second_node() {
    let source = "f (W a b c d e) = W e d c b a";
    let user = "case opaque n f (W n n n n n) of W a _ _ _ _ -> a";
    insta::assert_snapshot!(listing_of_f(source, user, Style::PLAIN));
}

#[test]
fn the_rest_of_a_wide_node_is_read_only_if_it_is_used() {
    let source = "f (W a b c d e) = if a == 0 then b else e";
    let listing = listing_of_f(source, "opaque n f (W n n n n n)", Style::FAST);
    let opens_first = |each: &&str| each.contains(", ... of table") && each.contains("exit to");
    assert!(listing.contains("exit to"), "{listing}");
    assert_eq!(listing.split("\nt").find(opens_first), None);
}

#[test]
fn a_case_of_a_tag_that_is_at_hand_is_a_comparison() {
    let source = "f colour !n = case colour of { Red -> n + 1; Green -> n - 1 }";
    let listing = listing_of_f(source, "opaque n f Red n + opaque n f Green n", Style::FAST);
    assert!(
        listing.contains("= Red exit") || listing.contains("= Green exit"),
        "{listing}"
    );
}

/// The templates of a loop `f`, with its comparisons made into branches.
fn listing_of_loop(f: &str) -> String {
    let program = optimised(&format!("{f}\nmain = ld32 0 0 f"), Level::O1);
    let config = &Config::default();
    let graph = FlowGraph::new(&program, config, Style::FAST);
    listing(&graph.image(&program, config, Style::FAST).unwrap())
}

#[test]
fn a_comparison_does_not_wait_for_a_sum_with_a_constant() {
    let listing = listing_of_loop("f n = if n - 3 == 74 then 0 else f (n + n)");
    assert!(listing.contains("= 77 exit"), "{listing}");
}

#[test]
fn an_order_is_moved_past_a_sum_only_if_that_cannot_wrap() {
    let has_moved = |guard: &str| {
        let f = format!("f n = if {guard} then 0 else if n - 3 < 74 then 0 else f (n + n)");
        listing_of_loop(&f).contains(" 77 exit")
    };
    assert!(has_moved("n < 0") && !has_moved("n > 100"));
}

#[test]
fn a_bound_reaches_a_loop_if_every_way_in_has_it() {
    let has_moved = |first: &str| {
        let go = "go !n = if n - 3 < 74 then 0 else let !m = xor n 99 in if m < 0 then 0 else go m";
        listing_of_loop(&format!("{go}\nf n = if {first} then 0 else go n")).contains(" 77 exit")
    };
    assert!(has_moved("n < 0") && !has_moved("n == 0"));
}

#[test]
fn a_loop_whose_counter_is_known_is_not_unrolled_for_ever() {
    let f =
        "f n = go 0 where\n  go !i = let !j = i + 1 in if n == i then go j else emit 'a' (go j)";
    assert!(listing_of_loop(f).lines().count() < 500);
}

#[test]
fn a_crowded_call_does_not_narrow_the_others() {
    let source = "
        f a b c d e g h i j = if a == 0 then b + c + d + e + g + h + i + j else f b c d e g h i j a
        crowded a b c d e g h i j k = case k of Nil -> case f a b c d e g h i j of Nil -> k + a
        main = ld32 0 0 (\\n -> crowded n n n n n n n n n n)";
    let program = optimised(source, Level::O0);
    let blocks = FlowGraph::new(&program, &Config::default(), Style::FAST)
        .graph
        .blocks;
    let has = |name, params| (blocks.iter()).any(|b| b.name == name && b.params.len() == params);
    assert!(has("f", 9) && has("crowded", 5));
}

#[test]
fn a_selector_is_marked_with_the_place_of_its_field() {
    let source = "f w = let W a _ c _ e _ g = w in [a, c, e, g]\nmain = ld32 0 0 (\\n -> f (W n n n n n n n))";
    let listing = listing(&generated(source, &Config::default(), Style::PLAIN).unwrap());
    for marker in ["* <W.0>", "* <W..0>", "* <W...0>", "* <W...2>"] {
        assert!(listing.contains(marker), "no {marker} in {listing}");
    }
}

#[test]
fn an_apply_table_lists_only_the_closures_that_reach_it() {
    let source = "
        one a = a
        three a b c = c
        first a b c = a
        main = ld32 0 0 (\\n -> (if n == 0 then one else id) n + (if n == 0 then three else first) n n n)";
    let listing = listing(&generated(source, &Config::default(), Style::PLAIN).unwrap());
    for closure in ["one", "three"] {
        let entries = listing.matches(&format!(", {closure} of table")).count();
        assert_eq!(entries, 1, "{listing}");
    }
}

#[test]
fn a_long_run_of_allocations_spills_nothing() {
    let elements: Vec<_> = (0..200).map(|k| format!("x{k}, x{k}")).collect();
    let bindings: Vec<_> = (0..200).map(|k| format!("x{k} = n + {k}")).collect();
    let (elements, bindings) = (elements.join(", "), bindings.join("; "));
    let source = format!("f n = [{elements}] where {{ {bindings} }}");
    let work = || listing_of_f(&source, "head (f n)", Style::PLAIN);
    let listing = crate::front::testing::with_stack(work);
    assert!(listing.contains("= Cons") && !listing.contains("= ..."));
}

#[test]
fn a_program_that_is_too_large_is_told_by_how_much_and_where() {
    let equations = (0..100).map(|n| format!("big {n} = {}\n", n * n));
    let source = equations.collect::<String>() + "main = ld32 0 0 big";
    let config = Config::from_toml("far.lines = 0\ngeometry.templates = 64", "ulx3s-85f").unwrap();
    let error = generated(&source, &config, Style::COMPACT).unwrap_err();
    assert_eq!((error.room, error.largest[0].0.as_str()), (64, "big"));
    let shortfall = format!("template memory is short by {}:", error.needed - 64);
    assert!(error.needed > 100 && error.to_string().contains(&shortfall));
}
