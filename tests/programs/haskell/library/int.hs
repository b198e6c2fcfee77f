{-# LANGUAGE BangPatterns #-}

import Data.Bits
import Support.Check
import Support.Whole

edges :: [Int]
edges = [0, 1, -1, 7, 32768, -32769, 2147483647, 2147483648, -2147483648, -2147483649, 4294967295, 4294967296, maxBound, minBound]

main :: IO ()
main = do
  let randoms = take 150 (randomWholes 4 1) :: [Int]
      cases = pairs edges ++ neighbours randoms
  arithmetic cases
  -- Each of these kinds of divisor has a method of its own.
  let divisors = map bit [0 .. 62] ++ [3 * bit k | k <- [28 .. 40]] ++ filter (/= 0) (randomWholes 2 6)
  check "divisors" [divMod a b | (a, b) <- zip randoms divisors]
  bitwise cases
  check "powers of two" [[quot a 8, rem a 8, div a 4, mod a 4, quot a 1, rem a 1, quot a 0x40000000, rem a 0x40000000] | a <- edges ++ randoms]
  check "both results" [let !r = rem a b; !q = quot a b; !d = div a b; !m = mod a b in [r, q, d, m] | (a, b) <- cases, b /= 0, a /= minBound]
  check "read" (map (read . show) (edges ++ randoms) :: [Int])
  check "toInteger" (map toInteger (edges ++ randoms))
  check "fromInteger" (map fromInteger (take 60 (randomWholes 7 2)) :: [Int])
  check "gcd lcm ^" [[gcd a b, lcm a b, a ^ (b .&. 63)] | (a, b) <- take 30 (neighbours randoms)]
  check "zeros" [[countLeadingZeros a, countTrailingZeros a] | a <- edges]
  check "ranges" [map (take 3) [[a ..], [a .. b], [a, b ..], [a, b .. 2147483648], [a, b .. -7]] | (a, b) <- pairs edges]
  check "take drop" [(take n "abc", drop n "abc") | n <- edges]
