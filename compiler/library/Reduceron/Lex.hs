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
{-# NOINLINE afterSpaces, lex, lexNumeral, lexSome, lexString, readLitChar #-}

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
lexNumeral ('0' : mark : text@(c : _))
  | (mark == 'x' || mark == 'X') && isHexDigit c = inBase 16 isHexDigit
  | (mark == 'o' || mark == 'O') && isOctDigit c = inBase 8 isOctDigit
  where
    inBase base isValid = [(Whole base digits, rest) | (digits, rest) <- lexSome isValid text]
lexNumeral text = [numeral whole rest | (whole, rest) <- lexDigits text]
  where
    numeral whole ('.' : more) | [(fraction, rest)] <- lexDigits more = scaled (Decimal whole fraction []) whole fraction rest
    numeral whole rest = scaled (Whole 10 whole) whole [] rest

    scaled _ whole fraction (e : more) | e == 'e' || e == 'E', [(power, rest)] <- lexPower more = (Decimal whole fraction power, rest)
    scaled plain _ _ rest = (plain, rest)

    lexPower ('-' : more) = [('-' : digits, rest) | (digits, rest) <- lexDigits more]
    lexPower ('+' : more) = lexDigits more
    lexPower more = lexDigits more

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
