import Support.Check
import Support.Floating

edges :: [Double]
edges = [0, -0, 1, -1, 0.1, 1.0000000000000002, 0.9999999999999999, 1.1102230246251565e-16, 5e-324, 2.2250738585072014e-308, 1.7976931348623157e308, 1 / 0, -1 / 0, 0 / 0]

main :: IO ()
main = do
  let moderate = take 150 (randomFloats (-30) 40)
      tiny = take 40 (randomFloats (-1075) (-1015))
      -- Runs of ones and of zeros reach the carries, the ties and the short cuts.
      runs = [encodeFloat (2 ^ 52 + part) e | k <- [0, 1, 13, 24, 25, 27, 39, 51], part <- [2 ^ k, 2 ^ 52 - 2 ^ k], e <- [-52, -51]]
  arithmetic (pairs edges ++ neighbours moderate ++ neighbours tiny ++ zip tiny moderate ++ [(x, x * 1.0000001) | x <- take 30 moderate])
  arithmetic (neighbours runs ++ zip runs (reverse runs) ++ zip runs moderate ++ [(x, x * x) | x <- runs])
  conversions (edges ++ [-2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 1073741823.5, -1073741823.75, 2147483647.5, 4503599627370495.5, 1e25] ++ take 60 moderate)
  check "by constants" [map exact [x / 2, x / (-0.125), x / 3, x / 8.98846567431158e307, x / 2.2250738585072014e-308] | x <- edges ++ tiny]
  check "ranges" (map (map exact) [[0.1 .. 3], [0, 0.1 .. 1], [1, 0.7 .. -1], take 3 [1e16 ..] :: [Double]])
  check "powers" [map exact [x ^ n, x ^^ negate n] | (x, n) <- zip moderate [0 .. 20 :: Int]]
