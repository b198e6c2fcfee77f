{-# LANGUAGE NoImplicitPrelude #-}

-- | Haskell's lexemes, for Read.
module Reduceron.Lex where

import Reduceron.Base
import Reduceron.Char
import Reduceron.Foldable
import Reduceron.List
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim
import Reduceron.Read
import Reduceron.Show
import Reduceron.Small

-- One copy of each is enough.
{-# NOINLINE afterSpaces, lex, lexNumeral, lexDecimal, lexMarked, lexSome, digitsValue, lexString, readLitChar #-}

afterSpaces :: String -> String
afterSpaces (c : cs) | isSpace c = afterSpaces cs
afterSpaces text = text

lex :: ReadS String
lex text = case afterSpaces text of
  [] -> [([], [])]
  start@(c : cs)
    | c == '\'' -> upTo (map snd (lexCharacter start))
    | c == '"' -> upTo (map snd (lexString start))
    | isDigit c -> upTo (map snd (lexNumeral start))
    | c `elem` ",;()[]{}`" -> [([c], cs)]
    | isOperatorChar c -> [span isOperatorChar start]
    | isAlpha c || c == '_' -> [span (\d -> isAlphaNum d || d == '_' || d == '\'') start]
    | otherwise -> []
    where
      upTo rests = [(textBefore rest start, rest) | rest <- rests]

-- | What a reader took from a text, given what it left.
textBefore :: String -> String -> String
textBefore rest text = takeAtom (countOnto 0 text - countOnto 0 rest) text

isOperatorChar :: Char -> Bool
isOperatorChar c = c `elem` "!@#$%&*+./<=>?\\^|:-~"

data Numeral
  = -- | A base, and digits.
    Whole !Atom String
  | -- | The digits before the point and after it, and the exponent's, which may start with a minus sign.
    Decimal String String String

lexNumeral :: ReadS Numeral
lexNumeral text
  | '0' : more <- text, (digits@(_ : _), rest) <- lexMarked "xX" (lexSome isHexDigit) more = [(Whole 16 digits, rest)]
  | '0' : more <- text, (digits@(_ : _), rest) <- lexMarked "oO" (lexSome isOctDigit) more = [(Whole 8 digits, rest)]
  | otherwise = lexDecimal text

lexDecimal :: ReadS Numeral
lexDecimal text
  | (whole, more) : _ <- lexDigits text, (fraction, end) <- lexMarked "." lexDigits more, (power, rest) <- lexMarked "eE" lexPower end =
      [(if null fraction && null power then Whole 10 whole else Decimal whole fraction power, rest)]
  | otherwise = []
  where
    lexPower ('-' : more) = [('-' : digits, rest) | (digits, rest) <- lexDigits more]
    lexPower ('+' : more) = lexDigits more
    lexPower more = lexDigits more

-- | Reads one of some marks, and gives what a reader finds after it. If either is missing, it reads nothing.
lexMarked :: String -> ReadS String -> String -> (String, String)
lexMarked marks reader (c : more) | c `elem` marks, found : _ <- reader more = found
lexMarked _ _ text = ([], text)

lexDigits :: ReadS String
lexDigits text = lexSome isDigit text

lexSome :: (Char -> Bool) -> ReadS String
lexSome wanted text = case span wanted text of { ([], _) -> []; found -> [found] }

digitsValue :: Num a => Atom -> String -> a
digitsValue base digits = foldl' (\n c -> n * widen base + widen (digitValue c)) 0 digits
  where
    widen a = fromInt (small a)

-- | The value of some digits, or one more than the last code point if it is greater.
cappedValue :: Atom -> String -> Atom
cappedValue base digits = foldl' (\n c -> min 0x110000 (n * base + digitValue c)) 0 digits

lexCharacter :: ReadS Char
lexCharacter ('\'' : text@(first : _)) | first /= '\'' = [(c, rest) | (c, '\'' : rest) <- readLitChar text]
lexCharacter _ = []

lexString :: ReadS String
lexString ('"' : text) = go [] text
  where
    go seen ('"' : rest) = [(reverse seen, rest)]
    go seen ('\\' : '&' : rest) = go seen rest
    go seen ('\\' : c : gap) | isSpace c = case afterSpaces gap of { '\\' : rest -> go seen rest; _ -> [] }
    go seen more = case readLitChar more of { (c, rest) : _ -> go (c : seen) rest; [] -> [] }
lexString _ = []

readLitChar :: ReadS Char
readLitChar [] = []
readLitChar ('\\' : text) = case text of
  '^' : c : rest | c >= '@' && c <= '_' -> [(character (codePoint c - 64), rest)]
  'D' : 'E' : 'L' : rest -> [('\DEL', rest)]
  c : rest
    | c `elem` "\\\"'" -> [(c, rest)]
    | Just meant <- lookup c (zip escapeLetters ['\a' .. '\r']) -> [(meant, rest)]
    | isDigit c -> numeric 10 isDigit text
    | c == 'x' || c == 'X' -> numeric 16 isHexDigit rest
    | c == 'o' || c == 'O' -> numeric 8 isOctDigit rest
  _ -> takeAtom 1 [(c, rest) | c <- ['\0' .. ' '], Just rest <- [stripPrefix (controlName c) text]]
  where
    numeric base isValid more =
      [(character code, rest) | (digits, rest) <- lexSome isValid more, let code = cappedValue base digits, code < 0x110000]
readLitChar (c : rest) = [(c, rest)]
