{-# LANGUAGE NoImplicitPrelude #-}

-- | The class Show, and the text of whole numbers, characters and lists.
module Reduceron.Show where

import Reduceron.Base
import Reduceron.Char
import Reduceron.Int
import Reduceron.Integer
import Reduceron.Limbs
import Reduceron.List
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim
import Reduceron.Small
import Reduceron.Wide

-- Text is seldom where the time goes, so one copy of each is enough.
{-# NOINLINE showsAtom, showsInt, showsInteger, showsLimbs, showLitChar, controlName #-}

type ShowS = String -> String

class Show a where
  showsPrec :: Int -> a -> ShowS
  show :: a -> String
  showList :: [a] -> ShowS
  showsPrec _ x rest = show x ++ rest
  show x = shows x []
  showList xs rest = showListWith shows xs rest

shows :: Show a => a -> ShowS
shows x rest = showsPrec 0 x rest

showChar :: Char -> ShowS
showChar c rest = c : rest

showString :: String -> ShowS
showString text rest = text ++ rest

showParen :: Bool -> ShowS -> ShowS
showParen needed inside rest = if needed then '(' : inside (')' : rest) else inside rest

-- | Brackets an expression of the first precedence, in a context of the second.
showParenAbove :: Int -> Int -> ShowS -> ShowS
showParenAbove own context inside rest = showParen (context > own) inside rest

-- | Shows a name and its one argument.
showsApplied :: Show a => Int -> String -> a -> ShowS
showsApplied p name x = showParen (p > 10) (showString name . showChar ' ' . showsPrec 11 x)

showListWith :: (a -> ShowS) -> [a] -> ShowS
showListWith showItem items rest = '[' : case items of { [] -> ']' : rest; x : xs -> go x xs }
  where
    go x xs = showItem x (case xs of { [] -> ']' : rest; y : ys -> ',' : go y ys })

instance Show a => Show [a] where
  showsPrec _ xs rest = showList xs rest

instance Show Int where
  showsPrec p n rest = showsSign p (highWord n < 0) (showsInt n) rest

instance Show Integer where
  showsPrec p n rest = showsSign p (isNegative n) (showsInteger n) rest

showsSign :: Int -> Bool -> ShowS -> ShowS
showsSign p negative digits rest = if negative then showParen (p > 6) (\more -> '-' : digits more) rest else digits rest

-- The next four give the digits of a magnitude.

-- | With at least so many digits. They come from the negative of the number, since the least atom has no positive.
showsAtom :: Atom -> Atom -> ShowS
showsAtom width a rest = go width (if a < 0 then a else negate a) rest
  where
    go :: Atom -> Atom -> ShowS
    go !wanted !n more
      | n > -10 && wanted <= 1 = let !c = character (48 - n) in c : more
      | otherwise = let !q = quotAtom n 10; !c = character (48 + q * 10 - n) in go (wanted - 1) q (c : more)

showsInt :: Int -> ShowS
showsInt n rest = if isLarge n then showsLimbs (unsignedLimbs (negateIf n n)) rest else showsAtom 1 (atom n) rest

showsInteger :: Integer -> ShowS
showsInteger n rest = if isLarge n then showsLimbs (magnitudeOf n) rest else showsAtom 1 (atom n) rest

showsLimbs :: Limbs -> ShowS
showsLimbs limbs rest = case divideByLimb limbs decimalLimb of
  Division End r -> showsAtom 1 (lowestLimb r) rest
  Division q r -> showsLimbs q (showsAtom decimalLimbZeros (lowestLimb r) rest)

instance Show Char where
  showsPrec _ c rest = '\'' : if c == '\'' then '\\' : c : c : rest else showLitChar c ('\'' : rest)
  showList text rest = '"' : go text
    where
      go [] = '"' : rest
      go (c : cs) = if c == '"' then '\\' : c : go cs else showLitChar c (go cs)

showLitChar :: Char -> ShowS
showLitChar c rest
  | c > '\DEL' = '\\' : showsAtom 1 (codePoint c) (separate isDigit)
  | c == '\DEL' = "\\DEL" ++ rest
  | c == '\\' = c : c : rest
  | c >= ' ' = c : rest
  | c >= '\a' && c <= '\r' = '\\' : escapeLetters !! small (codePoint c - 7) : rest
  | otherwise = '\\' : controlName c ++ separate (\next -> c == '\SO' && next == 'H')
  where
    -- An escape must not run into the character after it.
    separate continues = case rest of { next : _ | continues next -> '\\' : '&' : rest; _ -> rest }

-- | For the characters from 7 to 13.
escapeLetters :: String
escapeLetters = "abtnvfr"

-- | For the characters up to the space.
controlName :: Char -> String
controlName c = takeWhile (/= ' ') (takeAtom 3 (dropAtom (3 * codePoint c) names))
  where
    names = "NULSOHSTXETXEOTENQACKBELBS HT LF VT FF CR SO SI DLEDC1DC2DC3DC4NAKSYNETBCANEM SUBESCFS GS RS US SP"
