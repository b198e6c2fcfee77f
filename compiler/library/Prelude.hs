{-# LANGUAGE NoImplicitPrelude #-}

-- | The names that every program starts with: those of GHC 9.0's Prelude, but for files.
module Prelude
  ( Bool (..), (&&), (||), not, otherwise, Maybe (..), maybe, Either (..), either, Ordering (..), Char, String,
    fst, snd, curry, uncurry, id, const, (.), flip, ($), ($!), seq, until, asTypeOf,
    error, errorWithoutStackTrace, undefined,
    Eq (..), Ord (..), Enum (..), Bounded (..),

    -- * Numbers
    Int, Integer, Float, Double, Rational, Word,
    Num ((+), (-), (*), negate, abs, signum, fromInteger),
    Real (toRational),
    Integral (quot, rem, div, mod, quotRem, divMod, toInteger),
    Fractional ((/), recip, fromRational),
    Floating (pi, exp, log, sqrt, (**), logBase, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh),
    RealFrac (..), RealFloat (..),
    subtract, even, odd, gcd, lcm, (^), (^^), fromIntegral, realToFrac,

    -- * Monoids, monads and folds
    Semigroup ((<>)), Monoid (..), Functor (..), (<$>), Applicative (pure, (<*>), (*>), (<*)), Monad (..), MonadFail (..),
    mapM_, sequence_, (=<<),
    Foldable (elem, foldMap, foldr, foldl, foldr1, foldl1, maximum, minimum, product, sum, null, length),
    Traversable (..), and, or, any, all, concat, concatMap, notElem,

    -- * Lists
    map, (++), filter, head, last, tail, init, (!!), reverse, scanl, scanl1, scanr, scanr1, iterate, repeat, replicate, cycle,
    take, drop, takeWhile, dropWhile, span, break, splitAt, lookup, zip, zip3, zipWith, zipWith3, unzip, unzip3,
    lines, words, unlines, unwords,

    -- * Text
    ShowS, Show (..), shows, showChar, showString, showParen, ReadS, Read (..), reads, readParen, read, lex,

    -- * Input and output
    IO, putChar, putStr, putStrLn, print, getChar, getLine, getContents, interact, readIO, readLn,
    FilePath, IOError, ioError, userError,
  )
where

import Reduceron.Base
import Reduceron.Console
import Reduceron.Double ()
import Reduceron.Enum
import Reduceron.Float
import Reduceron.Foldable
import Reduceron.IO
import Reduceron.Int
import Reduceron.Integer
import Reduceron.Lex
import Reduceron.List
import Reduceron.Monad
import Reduceron.Monoid
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim
import Reduceron.Ratio
import Reduceron.Read
import Reduceron.Show
import Reduceron.Tuple ()
import Reduceron.Wide
import Reduceron.Word
