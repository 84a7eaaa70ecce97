//! The code blocks of docs/writing-a-puzzle.md make one program, which a doctest cannot span.

// Included as text, so that rustfmt leaves it as the page has it.
include!("tutorial_program.rs");

#[test]
fn the_page_shows_this_program_and_it_runs() {
    let page = include_str!("../../docs/writing-a-puzzle.md").replace('\r', "");
    let blocks: Vec<_> =
        page.split("```rust\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert_eq!(blocks.join("\n"), include_str!("tutorial_program.rs").replace('\r', ""));
    main().unwrap();
}
