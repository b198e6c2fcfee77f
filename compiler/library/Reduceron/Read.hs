{-# LANGUAGE NoImplicitPrelude #-}

-- | The class Read, as the Report defines it: by lists of successes.
module Reduceron.Read where

import Reduceron.Base
import Reduceron.Char
import Reduceron.Foldable
import Reduceron.Int
import Reduceron.Integer
import Reduceron.Lex
import Reduceron.List
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim

-- One copy of each is enough.
{-# NOINLINE readsAll, afterMark, readsSigned, readsNatural, readsWhole #-}

type ReadS a = String -> [(a, String)]

class Read a where
  readsPrec :: Int -> ReadS a
  readList :: ReadS [a]
  readList = readsBracketed

reads :: Read a => ReadS a
reads text = readsPrec 0 text

-- | Every way to read the whole text.
readsAll :: Read a => String -> [a]
readsAll text = [x | (x, rest) <- reads text, [] <- [afterSpaces rest]]

read :: Read a => String -> a
read text = case readsAll text of
  [x] -> x
  [] -> error "Prelude.read: no parse"
  _ -> error "Prelude.read: ambiguous parse"

-- | The text after a bracket or a comma, if that comes next. It does without 'lex', which is large.
afterMark :: Char -> String -> [String]
afterMark mark text = case afterSpaces text of
  c : rest | c == mark -> [rest]
  _ -> []

readParen :: Bool -> ReadS a -> ReadS a
readParen needed inside text = if needed then bracketed else inside text ++ bracketed
  where
    bracketed = [(x, rest) | start <- afterMark '(' text, (x, end) <- readParen False inside start, rest <- afterMark ')' end]

readsBracketed :: Read a => ReadS [a]
readsBracketed = readParen False (\text -> concatMap (\start -> close [] start ++ items [] start) (afterMark '[' text))
  where
    close seen text = [(reverse seen, rest) | rest <- afterMark ']' text]
    items seen text = case reads text of
      -- The usual case is a tail call, so that a long list needs no stack.
      [(x, end)] | [rest] <- afterMark ',' end -> items (x : seen) rest
      found -> concat [close (x : seen) end ++ concatMap (items (x : seen)) (afterMark ',' end) | (x, end) <- found]

-- Derived instances are built from the next four.

readsPure :: a -> ReadS a
readsPure x text = [(x, text)]

readsToken :: ReadS a -> String -> ReadS a
readsToken before token text = [(x, rest) | (x, more) <- before text, (found, rest) <- lex more, found == token]

readsField :: Read b => ReadS (b -> a) -> Int -> ReadS a
readsField before p text = [(build x, rest) | (build, more) <- before text, (x, rest) <- readsPrec p more]

readsChoice :: [(Int, ReadS a)] -> Int -> ReadS a
readsChoice choices p text = concat [readParen (p > own) choice text | (own, choice) <- choices]

-- | A number with brackets or a minus sign, given a reader of bare ones. As in GHC, the sign needs no brackets in any context.
readsSigned :: Num a => ReadS a -> ReadS a
readsSigned bare text = case afterSpaces text of
  '(' : more -> [(x, rest) | (x, end) <- readsSigned bare more, rest <- afterMark ')' end]
  '-' : more -> [(negate x, rest) | (x, rest) <- bare (afterSpaces more)]
  start -> bare start

readsNatural :: Num a => ReadS a
readsNatural text = case lexNumeral text of
  (Whole base digits, rest) : _ -> [(digitsValue base digits, rest)]
  _ -> []

readsWhole :: Num a => Int -> ReadS a
readsWhole _ text = readsSigned readsNatural text

instance Read Int where
  readsPrec p text = readsWhole p text

instance Read Integer where
  readsPrec p text = readsWhole p text

instance Read Char where
  readsPrec _ = readParen False (lexCharacter . afterSpaces)
  readList text = readParen False (lexString . afterSpaces) text ++ readsBracketed text

instance Read a => Read [a] where
  readsPrec _ = readList
