-- Makes up sentences, sets them in justified lines of several widths, and counts their letters.
import Data.Char (isAlpha, toLower, toUpper)
import Data.List (group, sort, sortBy)
import Data.Ord (comparing)

vocabulary :: [String]
vocabulary = words "the a lazy graph machine reduces every shared thunk once and template stack heap quickly of in pointer"

sentences :: Int -> [String]
sentences seed = capital (unwords chosen) : sentences (randoms !! 20)
  where
    randoms = tail (iterate (\s -> (s * 421 + 1663) `mod` 7875) seed)
    chosen = [vocabulary !! (r `div` 7 `mod` length vocabulary) | r <- take (4 + seed `mod` 9) randoms]
    capital (c : cs) = toUpper c : cs ++ "."

wrap :: Int -> [String] -> [[String]]
wrap _ [] = []
wrap width ws = line : wrap width rest
  where
    count = length (takeWhile (<= width + 1) (scanl1 (+) (map ((+ 1) . length) ws)))
    (line, rest) = splitAt (max 1 count) ws

justify :: Int -> [String] -> String
justify _ [w] = w
justify width ws = concat (zipWith (++) ws gaps)
  where
    (each, extra) = (width - sum (map length ws)) `divMod` (length ws - 1)
    gaps = [replicate (each + fromEnum (i < extra)) ' ' | i <- [0 .. length ws - 2]] ++ [""]

main :: IO ()
main = do
  let text = unwords (take 120 (sentences 1))
      letters = group (sort [toLower c | c <- text, isAlpha c])
  mapM_ (report (words text)) [30, 45, 60, 72]
  putStrLn (unwords [head g : ':' : show (length g) | g <- take 8 (sortBy (comparing (negate . length)) letters)])
  where
    report ws width = do
      let set = map (justify width) (wrap width ws)
      putStr (unlines (take 3 set))
      putStrLn (show (length set) ++ " lines, " ++ show (length (filter (== ' ') (concat set))) ++ " spaces")
