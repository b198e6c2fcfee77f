//! Decides whether a file is F-lite or Haskell. `docs/haskell.md` gives the rule.
//!
//! York's F-lite programs are `.hs` files, so the name alone is not enough.

use crate::resolve;
use crate::syntax::ast::Language;
use crate::syntax::{self, language};

pub fn of(file_name: &str, source: &[u8]) -> Language {
    let is_haskell = file_name.ends_with(".lhs")
        || file_name.ends_with(".hs") && syntax::decode(source, 0).is_ok_and(shows_haskell);
    if is_haskell {
        Language::Haskell
    } else {
        Language::Flite
    }
}

fn shows_haskell(source: &str) -> bool {
    let signs = language::signs(source);
    if signs.has_haskell_syntax {
        return true;
    }
    // A literal too large for F-lite must not hide the types, so this reads the file as Haskell too.
    let [flite, haskell] =
        [Language::Flite, Language::Haskell].map(|language| syntax::parse(source, 0, language));
    if [&flite, &haskell]
        .into_iter()
        .flatten()
        .any(|module| !language::misread(module).is_empty())
    {
        return true;
    }
    if signs.io_functions.is_empty() {
        return false;
    }
    // A program that defines `print` for itself has no error at that name.
    let errors = resolve::prelude()
        .and_then(|prelude| resolve::resolve(source, Some(prelude)))
        .err()
        .unwrap_or_default();
    flite.is_err()
        || errors.len() > crate::limits::ERRORS
        || errors
            .iter()
            .any(|error| signs.io_functions.contains(&error.span))
}

#[cfg(test)]
mod tests {
    use super::{Language, of};
    use crate::front::Source;

    #[test]
    fn a_hs_file_is_haskell_only_if_it_shows_a_sign() {
        let haskell = [
            "import Data.List\nmain = 1",
            "class C a\nmain = 1",
            "instance Show T\nmain = 1",
            "main = do [1]",
            "data P = P { x :: Int }\nmain = 1",
            "{-# LANGUAGE BangPatterns #-}\nmain = 1",
            "main = print 3",
            "main = print 12345678901",
            "main = interact (\\s ->",
            "main = 12345678901 :: Integer",
            "data C = R deriving Bounded\nmain = 1",
            "f :: Word16\nmain = True + 1",
        ];
        let flite = [
            "{ main = case 1 of { x -> let { y = x } in y } }",
            "print x = emitInt x 0\nmain = print 3",
            "f print = print 1\nmain = f oops",
            "data V = Integer Int | Double\ntype Word = [Char]\nf :: Word\nmain = Integer 1",
            "-- import, do, print\nmain = \"class Integer\"",
            "f :: Bounded a => a -> Float\nmain = (1",
        ];
        for (sources, language) in [(&haskell[..], Language::Haskell), (&flite, Language::Flite)] {
            for source in sources {
                assert_eq!(of("a.hs", source.as_bytes()), language, "{source}");
                assert_eq!(of("a.fl", source.as_bytes()), Language::Flite);
                assert_eq!(of("a.lhs", source.as_bytes()), Language::Haskell);
            }
        }
    }

    #[test]
    fn a_given_language_overrides_the_signs() {
        let lowers = |name, text: &str, language| {
            Source {
                name,
                bytes: text.as_bytes(),
                language,
            }
            .lower(crate::front::Hardware::Integers)
            .is_ok()
        };
        assert!(!lowers("a.fl", "main = print 3", None));
        assert!(lowers("a.fl", "main = print 3", Some(Language::Haskell)));
        assert!(!lowers("a.hs", "main = print 3", Some(Language::Flite)));
    }
}
