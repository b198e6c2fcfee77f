import Support.Check
import Support.Whole

edges :: [Integer]
edges = [0, 1, -1, 32767, 32768, 2 ^ 30, 2 ^ 31 - 1, 2 ^ 31, -2 ^ 31, -2 ^ 31 - 1, 2 ^ 45 - 1, -2 ^ 45, 2 ^ 63, 18446744073709551615]

main :: IO ()
main = do
  let randoms = take 120 (randomWholes 9 3) :: [Integer]
      cases = pairs edges ++ neighbours randoms
  arithmetic cases
  bitwise cases
  check "near multiples" [quotRem (a * b + c) b | (a, b) <- neighbours randoms, b /= 0, c <- [-1, 0]]
  check "read" (map (read . show) (edges ++ randoms) :: [Integer])
  check "gcd" [gcd (a * 720) (b * 300) | (a, b) <- take 20 (neighbours randoms)]
  let long = take 24 (randomWholes 20 4)
      fibonacci = 0 : 1 : zipWith (+) fibonacci (tail fibonacci)
  check "long gcd" ([gcd (a * c) (b * c) | ((a, b), c) <- zip (neighbours long) randoms] ++ [gcd a b | (a, b) <- pairs edges ++ [(fibonacci !! 300, fibonacci !! 200)]])
  check "by powers of two" [quotRem a (2 ^ k) | (a, k) <- zip long (cycle [0, 1, 14, 15, 29, 30, 31 :: Int])]
  check "ranges" [map (take 3) [[a ..], [a .. b], [a, b ..], [a, b .. 2 ^ 31]] | (a, b) <- pairs (take 6 (drop 4 edges))]
  check "long" [product [1 .. 200], 3 ^ 500 `div` 7 ^ 100, 10 ^ 80]
