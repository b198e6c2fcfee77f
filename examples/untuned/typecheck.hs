-- Hindley-Milner type inference, for terms whose types grow quickly.
import Control.Monad.State
import Data.List (nub, (\\))
import Data.Maybe (fromMaybe)

data Term = Var String | Lam String Term | App Term Term | Let String Term Term | Lit Int
data Type = TVar Int | TInt | Type :-> Type
data Scheme = Forall [Int] Type

type Infer = State (Int, [(Int, Type)])

fresh :: Infer Type
fresh = state (\(n, s) -> (TVar n, (n + 1, s)))

resolve :: Type -> Infer Type
resolve t@(TVar v) = gets (lookup v . snd) >>= maybe (return t) resolve
resolve (a :-> b) = (:->) <$> resolve a <*> resolve b
resolve TInt = return TInt

free :: Type -> [Int]
free (TVar v) = [v]
free (a :-> b) = free a ++ free b
free TInt = []

unify :: Type -> Type -> Infer ()
unify x y = do
  a <- resolve x
  b <- resolve y
  case (a, b) of
    (TInt, TInt) -> return ()
    (TVar v, TVar w) | v == w -> return ()
    (TVar v, t) | v `notElem` free t -> modify (\(n, s) -> (n, (v, t) : s))
    (t, TVar v) | v `notElem` free t -> modify (\(n, s) -> (n, (v, t) : s))
    (p :-> q, r :-> s) -> unify p r >> unify q s
    _ -> error "the types differ"

instantiate :: Scheme -> Infer Type
instantiate (Forall vs t) = do
  names <- zip vs <$> mapM (const fresh) vs
  let go (TVar v) = fromMaybe (TVar v) (lookup v names)
      go (a :-> b) = go a :-> go b
      go TInt = TInt
  return (go t)

infer :: [(String, Scheme)] -> Term -> Infer Type
infer _ (Lit _) = return TInt
infer env (Var x) = maybe (error x) instantiate (lookup x env)
infer env (Lam x body) = do
  a <- fresh
  (a :->) <$> infer ((x, Forall [] a) : env) body
infer env (App f x) = do
  tf <- infer env f
  tx <- infer env x
  result <- fresh
  unify tf (tx :-> result)
  return result
infer env (Let x e body) = do
  t <- infer env e >>= resolve
  outer <- concat <$> sequence [(\\ vs) . nub . free <$> resolve u | (_, Forall vs u) <- env]
  infer ((x, Forall (nub (free t) \\ outer) t) : env) body

size :: Type -> Int
size (a :-> b) = size a + size b + 1
size _ = 1

tower :: Int -> Term
tower n = Let "pair" pair (Let "x" (Lam "y" (Var "y")) (foldr level (App (App (Var "pair") (Var "x")) (Lit 1)) [1 .. n]))
  where
    pair = Lam "a" (Lam "b" (Lam "f" (App (App (Var "f") (Var "a")) (Var "b"))))
    level _ = Let "x" (App (App (Var "pair") (Var "x")) (Var "x"))

main :: IO ()
main = forM_ [0 .. 6] $ \n -> do
  let t = evalState (infer [] (tower n) >>= resolve) (0, [])
  putStrLn (show n ++ ": size " ++ show (size t) ++ ", " ++ show (length (nub (free t))) ++ " variables")
