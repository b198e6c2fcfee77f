//! What is refused, and how that is worded.

use std::fs;

use super::{errors, front_end};
use crate::front::testing::repository;

/// The errors of each source, which needs no `main` of its own.
fn all_errors(sources: &[&str]) -> String {
    let with_main = |source: &&str| match source.contains("main") {
        true => errors(source),
        false => errors(&format!("{source}\nmain = return ()")),
    };
    sources
        .iter()
        .map(with_main)
        .collect::<Vec<_>>()
        .join("\n\n")
}

macro_rules! assert_errors {
    ($($source:expr),* $(,)?) => {
        insta::with_settings!({omit_expression => true}, {
            insta::assert_snapshot!(all_errors(&[$($source),*]))
        })
    };
}

#[test]
fn sample_mistakes_are_reported_on_their_line() {
    let entries = fs::read_dir(repository("tests/programs/haskell-errors")).unwrap();
    let mut paths: Vec<_> = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension() == Some("hs".as_ref()))
        .collect();
    paths.sort();
    let messages = paths.iter().map(|path| {
        let expected = fs::read_to_string(path.with_extension("expect")).unwrap();
        let errors = front_end(
            path.file_name().unwrap().to_str().unwrap(),
            &fs::read(path).unwrap(),
        )
        .err()
        .unwrap();
        let [only] = errors.errors() else {
            panic!("{errors}")
        };
        assert!(
            expected.starts_with(&format!("compile {}:", only.span.line)),
            "{errors}"
        );
        errors.to_string()
    });
    insta::assert_snapshot!(messages.collect::<Vec<_>>().join("\n\n"));
}

#[test]
fn mismatched_types() {
    assert_errors!(
        "f x = if x then \"yes\" else 'n'\ng = [True, 'a']\nh :: Int -> Int\nh n = if n then 1 else 0",
        "type Name = String\nf :: Name -> Maybe Name\nf name = name\ng :: Maybe Int -> Int\ng m = m + 1",
        "f :: a -> b\nf x = x\ng :: a -> Int\ng x = x\nh :: Int\nh x = x\nk :: Int -> Int\nk x y = x",
        "f = not True False\ng :: Int -> Int\ng [] = 0\nh xs = [x | x <- length xs]\nk :: [(Int, Bool)]\nk = zip [1] \"a\"",
        "mean :: [Double] -> Double\nmean xs = sum xs / length xs\nsize :: Int\nsize = length\nadd :: Int -> [Int]\nadd n = n ++ [1]",
        "main :: IO ()\nmain = do\n  putStrLn getLine\n  \"done\"",
        "import Control.Monad.ST\nimport Data.STRef\nleak = runST (newSTRef 'a')",
        "f x = g where\n  g :: a\n  g = x",
        "data P = P { age :: Int }\nf p = p { age = \"old\" }\ninstance Show P where show p = age p",
    );
}

#[test]
fn missing_instances() {
    assert_errors!(
        "half :: Int -> Int\nhalf n = n / 2\nname :: String\nname = 42\nk :: Int\nk = 1.5\nr :: Double\nr = 7 `div` 2",
        "main = print (zip [1])",
        "data A = A\ndata B = B A deriving Eq\ninstance Ord A",
        "data T a = T a\ninstance Show (T a) where show (T a) = show a",
        "class C a where c :: a -> Int\ninstance C Int where c = id\nn = c 3",
        "f :: Monad m => m [a] -> m a\nf m = do { [x] <- m; return x }",
        "size = length\nmain = print 1",
        "greet name = \"Hello \" + name",
    );
}

#[test]
fn faulty_names() {
    assert_errors!(
        "import qualified Data.Map as M\na = empty\nb = M.emty\nc = Set.empty\nd = emit 'a' 0",
        "e :: Strng\ne = e",
        "import Data.List (srot, Just)\nimport Data.Maybe (Just)\nimport Data.Char (isDigit)",
        "filter = 1\nx = filter",
        "f 1 = 1\ng = 2\nf 2 = 2\ndata T = A | A",
        "lenght :: Int\nlength' = 1",
        "f x x = x\ng 1 = 1\ng 1 2 = 2\nh (Just a b) = a\nk = do { x <- k }",
        "data P = P { name :: !String, age :: Int }\na = P { nme = \"\" }\nb p = p { id = 1 }\nc = P { name = \"\", name = \"\" }",
        "module Main (main, absent) where\nmain = print 1",
        "-- no main here",
    );
}

#[test]
fn faulty_declarations() {
    assert_errors!(
        "data Tree a = Node Tree a\ndata U = U b\ntype Loop = [Loop]\ndata V = V (Int Bool) Show",
        "f :: Maybe -> Int\nf = f\ng :: Int a => a\ng = g\ninstance Functor Int\ntype Pair a = (a, a)\ninstance Functor Pair",
        "class B a => A a\nclass A a => B a",
        "newtype N = N Int Int\ndata t = T",
        "data T = T\ninstance Show T where show :: T -> String",
        "data T = T Int deriving (Enum, Num, Functor, Eq)\ninstance Eq T\ninstance Show [T]\ninstance Show T where shw _ = \"\"",
        "data F a = F (a -> Int) deriving Functor\ndata R = A { x :: Int } | B { x :: Bool }",
    );
}

#[test]
fn unsupported_features_are_refused_by_name() {
    assert_errors!(
        "{-# LANGUAGE GADTs, LamdaCase #-}\nimport Control.Concurrent\nimport Reduceron.Prim",
        "data T where\ndata E = forall a. E a\nderiving instance Eq T\ntype family F a\nx = read @Int\nf (id -> y) = y\ng :: (a ~ b) => a",
        "foreign import ccall \"sin\" sine :: Double -> Double",
        "foreign import prim \"coerce\" cast :: a -> b",
        "f :: (forall a. a -> a) -> Int\nf = f",
        "{-# LANGUAGE CPP #-}\n#include \"a.h\"",
        "{-# LANGUAGE CPP #-}\n#if 1",
        "#define N 1",
        "text = readFile \"a.txt\"",
        "main = do\n  x = 1\nf = when True do x\ng =\n  y <- z",
    );
}
