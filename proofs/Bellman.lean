/-!
# The Bellman equations of a finite MDP, over the rationals

Lean 4 alone, without Mathlib. States are the numbers below `n`, and a value function is a
`Nat → Rat` whose entries from `n` on do not matter.

  q(s, a)    = Σ p · (r + γ · v(s′))
  (T^π v)(s) = Σ π(a | s) · q(s, a)
  (T* v)(s)  = the best q(s, a)

An outcome may end the episode. A terminal state has one action, which pays its value and ends.
-/
set_option warningAsError true
set_option autoImplicit false

namespace Bellman

/-! ## Definitions -/

abbrev Values := Nat → Rat

/-- Pairs of a probability and what then happens. -/
abbrev Lottery (α : Type) := List (Rat × α)

/-- The expectation of `f`. -/
def mean {α : Type} (f : α → Rat) : Lottery α → Rat
  | [] => 0
  | (p, x) :: rest => p * f x + mean f rest

/-- No probability is negative, they sum to 1, and whatever can happen is `allowed`. -/
abbrev IsLottery {α : Type} (allowed : α → Prop) (d : Lottery α) : Prop :=
  (∀ x ∈ d, 0 ≤ x.1 ∧ allowed x.2) ∧ mean (fun _ => 1) d = 1

/-- A reward and the next state, which is `none` when the episode ends. -/
abbrev Outcome := Rat × Option Nat

abbrev Action := Lottery Outcome

inductive Objective | maximize | minimize

structure Model where
  n : Nat
  actions : Nat → List Action
  objective : Objective

/-- For each state, a lottery over positions in its list of actions. -/
abbrev Policy := Nat → Lottery Nat

def Model.action (m : Model) (s i : Nat) : Action := (m.actions s).getD i []

/-- Every state has an action, and every action is a lottery over outcomes inside the model. -/
abbrev Model.Valid (m : Model) : Prop :=
  ∀ s ∈ List.range m.n, 0 < (m.actions s).length ∧
    ∀ a ∈ m.actions s, IsLottery (fun o => o.2.all (· < m.n)) a

/-- In every state, `π` is a lottery over the actions there. -/
abbrev Model.Allows (m : Model) (π : Policy) : Prop :=
  ∀ s ∈ List.range m.n, IsLottery (· < (m.actions s).length) (π s)

/-- The value still to come after an outcome. -/
def future (v : Values) : Option Nat → Rat
  | some s => v s
  | none => 0

def q (γ : Rat) (v : Values) (a : Action) : Rat := mean (fun o => o.1 + γ * future v o.2) a

def Objective.better : Objective → Rat → Rat → Rat
  | maximize, x, y => max x y
  | minimize, x, y => min x y

def Objective.NoBetter : Objective → Rat → Rat → Prop
  | maximize, x, y => x ≤ y
  | minimize, x, y => y ≤ x

def Objective.best (goal : Objective) (f : Action → Rat) : List Action → Rat
  | [] => 0
  | [a] => f a
  | a :: b :: rest => goal.better (f a) (goal.best f (b :: rest))

/-- The expectation operator T^π. -/
def Tπ (m : Model) (π : Policy) (γ : Rat) (v : Values) : Values :=
  fun s => mean (fun i => q γ v (m.action s i)) (π s)

/-- The optimality operator T*. -/
def Tstar (m : Model) (γ : Rat) (v : Values) : Values :=
  fun s => m.objective.best (q γ v) (m.actions s)

/-- `v = T v`. -/
def Solves (n : Nat) (T : Values → Values) (v : Values) : Prop := ∀ s < n, T v s = v s

/-- `v = T v`, and nothing else does. -/
def UniqueSolution (n : Nat) (T : Values → Values) (v : Values) : Prop :=
  Solves n T v ∧ ∀ u, Solves n T u → ∀ s < n, u s = v s

/-- The largest of 0, `f 0`, …, `f (n - 1)`. -/
def sup (f : Values) : Nat → Rat
  | 0 => 0
  | n + 1 => max (f n) (sup f n)

/-- ‖u − v‖ in the sup norm. -/
def dist (n : Nat) (u v : Values) : Rat := sup (fun s => (u s - v s).abs) n

def Contraction (n : Nat) (γ : Rat) (T : Values → Values) : Prop :=
  ∀ u v, dist n (T u) (T v) ≤ γ * dist n u v

/-- Tᵏ v. -/
def iterate (T : Values → Values) (v : Values) : Nat → Values
  | 0 => v
  | k + 1 => T (iterate T v k)

def zero : Values := fun _ => 0

variable {α : Type} {m : Model} {π : Policy} {n s : Nat} {γ c : Rat} {u v : Values}
  {T : Values → Values}

/-! ## Expectations, best actions and the sup norm -/

theorem mean_add (f g : α → Rat) (d : Lottery α) :
    mean (fun x => f x + g x) d = mean f d + mean g d := by
  induction d <;> grind [mean]

theorem mean_mul (c : Rat) (f : α → Rat) (d : Lottery α) :
    mean (fun x => c * f x) d = c * mean f d := by
  induction d <;> grind [mean]

theorem mean_mono {f g : α → Rat} {d : Lottery α} (h : ∀ x ∈ d, 0 ≤ x.1 ∧ f x.2 ≤ g x.2) :
    mean f d ≤ mean g d := by
  induction d with
  | nil => exact Rat.le_refl
  | cons x rest ih =>
    have ⟨hp, hx⟩ := h x (by simp)
    have := Rat.mul_le_mul_of_nonneg_left hx hp
    have := ih fun y hy => h y (by simp [hy])
    grind [mean]

theorem IsLottery.mean_const {ok : α → Prop} {d : Lottery α} (hd : IsLottery ok d) (c : Rat) :
    mean (fun _ => c) d = c := by
  simpa [hd.2] using mean_mul c (fun _ => 1) d

theorem IsLottery.mean_le {ok : α → Prop} {d : Lottery α} {f g : α → Rat} (hd : IsLottery ok d)
    (h : ∀ x, ok x → f x ≤ g x) : mean f d ≤ mean g d :=
  mean_mono fun x hx => ⟨(hd.1 x hx).1, h _ (hd.1 x hx).2⟩

theorem IsLottery.mean_le_add {ok : α → Prop} {d : Lottery α} {f g : α → Rat}
    (hd : IsLottery ok d) (h : ∀ x, ok x → f x ≤ g x + c) : mean f d ≤ mean g d + c := by
  simpa [mean_add, hd.mean_const] using hd.mean_le h

theorem best_le_add (goal : Objective) {f g : Action → Rat} {as : List Action} (hc : 0 ≤ c)
    (h : ∀ a ∈ as, f a ≤ g a + c) : goal.best f as ≤ goal.best g as + c := by
  fun_induction goal.best f as <;> cases goal <;> grind [Objective.best, Objective.better]

theorem noBetter_best (goal : Objective) (f : Action → Rat) {as : List Action} :
    ∀ a ∈ as, goal.NoBetter (f a) (goal.best f as) := by
  fun_induction goal.best f as <;> cases goal <;> grind [Objective.NoBetter, Objective.better]

theorem action_mem {i : Nat} (h : i < (m.actions s).length) : m.action s i ∈ m.actions s := by
  simp [Model.action, h]

theorem sup_nonneg (f : Values) (n : Nat) : 0 ≤ sup f n := by
  induction n <;> grind [sup]

theorem le_sup (f : Values) (h : s < n) : f s ≤ sup f n := by
  induction n <;> grind [sup]

theorem sup_le {f : Values} (hc : 0 ≤ c) (h : ∀ s < n, f s ≤ c) : sup f n ≤ c := by
  induction n <;> grind [sup]

theorem le_dist (u v : Values) (h : s < n) : u s ≤ v s + dist n u v ∧ v s ≤ u s + dist n u v := by
  have : (u s - v s).abs ≤ dist n u v := le_sup (fun s => (u s - v s).abs) h
  grind [Rat.abs]

theorem dist_nonneg (n : Nat) (u v : Values) : 0 ≤ dist n u v := sup_nonneg _ _

theorem dist_le (hc : 0 ≤ c) (h : ∀ s < n, u s ≤ v s + c ∧ v s ≤ u s + c) : dist n u v ≤ c :=
  sup_le hc fun s hs => by have := h s hs; grind [Rat.abs]

theorem dist_triangle (u w v : Values) : dist n u v ≤ dist n u w + dist n w v :=
  dist_le (Rat.add_nonneg (dist_nonneg ..) (dist_nonneg ..)) fun s hs => by
    have := le_dist u w hs
    have := le_dist w v hs
    grind

theorem dist_comm (u v : Values) : dist n u v = dist n v u := by
  simp only [dist, Rat.abs_sub_comm]

theorem Solves.dist_eq (hv : Solves n T v) (u : Values) : dist n u (T v) = dist n u v := by
  unfold dist Solves at *
  induction n <;> grind [sup]

/-! ## Both operators are γ-contractions -/

/-- Blackwell's condition: raising every value by at most `c` raises `T` by at most `γ c`. -/
def Discounts (n : Nat) (γ : Rat) (T : Values → Values) : Prop :=
  ∀ u v c, 0 ≤ c → (∀ s < n, u s ≤ v s + c) → ∀ s < n, T u s ≤ T v s + γ * c

theorem q_le_add (hm : m.Valid) (h0 : 0 ≤ γ) (hc : 0 ≤ c) (h : ∀ s < m.n, u s ≤ v s + c)
    (hs : s < m.n) : ∀ a ∈ m.actions s, q γ u a ≤ q γ v a + γ * c := by
  intro a ha
  refine ((hm s (by simpa)).2 a ha).mean_le_add fun (r, next) inside => ?_
  have step : future u next ≤ future v next + c := by cases next <;> grind [future]
  have := Rat.mul_le_mul_of_nonneg_left step h0
  grind

theorem Tπ_discounts (hm : m.Valid) (hπ : m.Allows π) (h0 : 0 ≤ γ) :
    Discounts m.n γ (Tπ m π γ) := fun _ _ _ hc h s hs =>
  (hπ s (by simpa)).mean_le_add fun _ hi => q_le_add hm h0 hc h hs _ (action_mem hi)

theorem Tstar_discounts (hm : m.Valid) (h0 : 0 ≤ γ) : Discounts m.n γ (Tstar m γ) :=
  fun _ _ _ hc h _ hs => best_le_add _ (Rat.mul_nonneg h0 hc) (q_le_add hm h0 hc h hs)

theorem Discounts.contraction (hT : Discounts n γ T) (h0 : 0 ≤ γ) : Contraction n γ T :=
  fun u v => dist_le (Rat.mul_nonneg h0 (dist_nonneg ..)) fun s hs =>
    ⟨hT u v _ (dist_nonneg ..) (fun _ ht => (le_dist u v ht).1) s hs,
     hT v u _ (dist_nonneg ..) (fun _ ht => (le_dist u v ht).2) s hs⟩

/-- ‖T^π u − T^π v‖ ≤ γ ‖u − v‖. -/
theorem Tπ_contraction (hm : m.Valid) (hπ : m.Allows π) (h0 : 0 ≤ γ) :
    Contraction m.n γ (Tπ m π γ) := (Tπ_discounts hm hπ h0).contraction h0

/-- ‖T* u − T* v‖ ≤ γ ‖u − v‖. -/
theorem Tstar_contraction (hm : m.Valid) (h0 : 0 ≤ γ) : Contraction m.n γ (Tstar m γ) :=
  (Tstar_discounts hm h0).contraction h0

/-! ## What follows for any contraction -/

theorem le_div_of_le_add {x : Rat} (h1 : γ < 1) (h : x ≤ c + γ * x) : x ≤ c / (1 - γ) := by
  rw [← Rat.not_lt, Rat.div_lt_iff (by grind)]
  grind

/-- ‖u − v‖ ≤ ‖T u − u‖ / (1 − γ), where v = T v. -/
theorem residual_bound (hT : Contraction n γ T) (h1 : γ < 1) (hv : Solves n T v) (u : Values) :
    dist n u v ≤ dist n (T u) u / (1 - γ) := by
  have step := hT u v
  have triangle := dist_triangle (n := n) u (T u) v
  rw [hv.dist_eq] at step
  rw [dist_comm u (T u)] at triangle
  exact le_div_of_le_add h1 (by grind)

/-- A contraction has at most one fixed point. -/
theorem fixed_point_unique (hT : Contraction n γ T) (h1 : γ < 1) (hv : Solves n T v) :
    UniqueSolution n T v := by
  refine ⟨hv, fun u hu s hs => ?_⟩
  have step := hT u v
  rw [hv.dist_eq, dist_comm, hu.dist_eq, dist_comm] at step
  have : dist n u v ≤ 0 / (1 - γ) := le_div_of_le_add h1 (by grind)
  have := le_dist u v hs
  grind

/-- ‖Tᵏ u − v‖ ≤ γᵏ ‖u − v‖, where v = T v. -/
theorem iterate_bound (hT : Contraction n γ T) (h0 : 0 ≤ γ) (hv : Solves n T v) (u : Values)
    (k : Nat) : dist n (iterate T u k) v ≤ γ ^ k * dist n u v := by
  induction k with
  | zero => simp [iterate]
  | succ k ih =>
    have step := hT (iterate T u k) v
    rw [hv.dist_eq] at step
    rw [Rat.pow_succ, Rat.mul_comm _ γ, Rat.mul_assoc]
    exact Rat.le_trans step (Rat.mul_le_mul_of_nonneg_left ih h0)

/-! ## The Neumann series -/

/-- r_π, the expected reward of one step. -/
def reward (m : Model) (π : Policy) : Values :=
  fun s => mean (fun i => mean (·.1) (m.action s i)) (π s)

/-- P_π v, the expected value after one step. -/
def P (m : Model) (π : Policy) (v : Values) : Values :=
  fun s => mean (fun i => mean (fun o => future v o.2) (m.action s i)) (π s)

/-- Σ γʲ P_πʲ r_π over j < k. -/
def neumann (m : Model) (π : Policy) (γ : Rat) : Nat → Values
  | 0 => zero
  | k + 1 => fun s => neumann m π γ k s + γ ^ k * iterate (P m π) (reward m π) k s

/-- T^π v = r_π + γ P_π v. -/
theorem Tπ_affine : Tπ m π γ v s = reward m π s + γ * P m π v s := by
  simp only [Tπ, q, reward, P, mean_add, mean_mul]

theorem P_linear : P m π (fun t => u t + c * v t) s = P m π u s + c * P m π v s := by
  have (o : Option Nat) : future (fun t => u t + c * v t) o = future u o + c * future v o := by
    cases o <;> grind [future]
  simp only [P, this, mean_add, mean_mul]

theorem Tπ_zero : Tπ m π γ zero = reward m π := by
  have (o : Option Nat) : future zero o = 0 := by cases o <;> rfl
  funext s
  simp [Tπ, q, reward, this, Rat.add_zero]

theorem Tπ_neumann (k : Nat) : Tπ m π γ (neumann m π γ k) = neumann m π γ (k + 1) := by
  induction k with
  | zero => simp [neumann, Tπ_zero, iterate, zero, Rat.zero_add]
  | succ k ih =>
    funext s
    have previous := congrFun ih s
    rw [neumann.eq_2 m π γ (k + 1)]
    simp only [← previous, Tπ_affine, iterate]
    rw [neumann, P_linear]
    grind

/-- The partial sums of the Neumann series are the iterates from zero. -/
theorem neumann_eq_iterate (k : Nat) : neumann m π γ k = iterate (Tπ m π γ) zero k := by
  induction k with
  | zero => rfl
  | succ k ih => rw [iterate, ← ih, Tπ_neumann]

/-- The tail after k terms is at most γᵏ ‖r_π‖ / (1 − γ). -/
theorem neumann_tail (hm : m.Valid) (hπ : m.Allows π) (h0 : 0 ≤ γ) (h1 : γ < 1)
    (hv : Solves m.n (Tπ m π γ) v) (k : Nat) :
    dist m.n (neumann m π γ k) v ≤ γ ^ k * (dist m.n (reward m π) zero / (1 - γ)) := by
  have hT := Tπ_contraction hm hπ h0
  have start := residual_bound hT h1 hv zero
  rw [Tπ_zero] at start
  rw [neumann_eq_iterate]
  exact Rat.le_trans (iterate_bound hT h0 hv zero k)
    (Rat.mul_le_mul_of_nonneg_left start (Rat.pow_nonneg h0))

/-! ## Optimal policies -/

/-- If u ≤ T u and T v ≤ v, then u ≤ v. -/
theorem Discounts.comparison (hT : Discounts n γ T) (h0 : 0 ≤ γ) (h1 : γ < 1)
    (hu : ∀ s < n, u s ≤ T u s) (hv : ∀ s < n, T v s ≤ v s) : ∀ s < n, u s ≤ v s := by
  have hc := sup_nonneg (fun s => u s - v s) n
  generalize excess : sup (fun s => u s - v s) n = c at hc
  have within : ∀ s < n, u s ≤ v s + c := fun s hs => by
    have := le_sup (fun s => u s - v s) hs
    grind
  have : sup (fun s => u s - v s) n ≤ γ * c := sup_le (Rat.mul_nonneg h0 hc) fun s hs => by
    have := hT u v c hc within s hs
    grind
  have : c ≤ 0 / (1 - γ) := le_div_of_le_add h1 (by grind)
  grind

theorem Tπ_noBetter (hπ : m.Allows π) (hs : s < m.n) :
    m.objective.NoBetter (Tπ m π γ v s) (Tstar m γ v s) := by
  have hd := hπ s (by simpa)
  have each (i) (hi : i < (m.actions s).length) :
      m.objective.NoBetter (q γ v (m.action s i)) (Tstar m γ v s) :=
    noBetter_best _ _ _ (action_mem hi)
  rw [← hd.mean_const (Tstar m γ v s)]
  generalize m.objective = goal at each
  cases goal <;> exact hd.mean_le each

/-- v_π ≤ v* for every policy (≥ when minimizing). -/
theorem no_policy_beats_optimum (hm : m.Valid) (hπ : m.Allows π) (h0 : 0 ≤ γ) (h1 : γ < 1)
    (hu : Solves m.n (Tπ m π γ) u) (hv : Solves m.n (Tstar m γ) v) :
    ∀ s < m.n, m.objective.NoBetter (u s) (v s) := by
  have hT := Tπ_discounts hm hπ h0
  have step : ∀ s < m.n, m.objective.NoBetter (Tπ m π γ v s) (v s) :=
    fun s hs => hv s hs ▸ Tπ_noBetter hπ hs
  generalize m.objective = goal at step
  cases goal
  · exact hT.comparison h0 h1 (fun s hs => hu s hs ▸ Rat.le_refl) step
  · exact hT.comparison h0 h1 step (fun s hs => hu s hs ▸ Rat.le_refl)

/-- `π` lists only actions whose q is the best. -/
def Greedy (m : Model) (π : Policy) (γ : Rat) (v : Values) : Prop :=
  ∀ s < m.n, ∀ x ∈ π s, q γ v (m.action s x.2) = Tstar m γ v s

/-- A policy greedy for v* has the value v*, so by `no_policy_beats_optimum` it is optimal. -/
theorem greedy_is_optimal (hm : m.Valid) (hπ : m.Allows π) (h0 : 0 ≤ γ) (h1 : γ < 1)
    (hv : Solves m.n (Tstar m γ) v) (greedy : Greedy m π γ v) :
    UniqueSolution m.n (Tπ m π γ) v := by
  refine fixed_point_unique (Tπ_contraction hm hπ h0) h1 fun s hs => ?_
  have hd := hπ s (by simpa)
  have tied := greedy s hs
  rw [← hv s hs, ← hd.mean_const (Tstar m γ v s)]
  apply Rat.le_antisymm <;>
    exact mean_mono fun x hx => ⟨(hd.1 x hx).1, tied x hx ▸ Rat.le_refl⟩

/-! ## Checking one answer, at a rational γ < 1 -/

def checkPolicy (m : Model) (π : Policy) (γ : Rat) (v : Values) : Bool :=
  m.Valid ∧ m.Allows π ∧ 0 ≤ γ ∧ γ < 1 ∧ ∀ s ∈ List.range m.n, Tπ m π γ v s = v s

def checkOptimum (m : Model) (γ : Rat) (v : Values) : Bool :=
  m.Valid ∧ 0 ≤ γ ∧ γ < 1 ∧ ∀ s ∈ List.range m.n, Tstar m γ v s = v s

theorem checkPolicy_sound (h : checkPolicy m π γ v) :
    m.Valid ∧ m.Allows π ∧ UniqueSolution m.n (Tπ m π γ) v :=
  have ⟨hm, hπ, h0, h1, hv⟩ := of_decide_eq_true h
  ⟨hm, hπ, fixed_point_unique (Tπ_contraction hm hπ h0) h1 fun s hs => hv s (by simpa)⟩

theorem checkOptimum_sound (h : checkOptimum m γ v) :
    m.Valid ∧ UniqueSolution m.n (Tstar m γ) v :=
  have ⟨hm, h0, h1, hv⟩ := of_decide_eq_true h
  ⟨hm, fixed_point_unique (Tstar_contraction hm h0) h1 fun s hs => hv s (by simpa)⟩

/-! ## Checking a policy's closed form, on all of 0 ≤ γ < 1 -/

/-- A polynomial in γ, by its coefficients from the constant term up. -/
abbrev Poly := List Rat

def eval (γ : Rat) : Poly → Rat
  | [] => 0
  | c :: f => c + γ * eval γ f

def add : Poly → Poly → Poly
  | [], g => g
  | f, [] => f
  | a :: f, b :: g => (a + b) :: add f g

def scale (c : Rat) (f : Poly) : Poly := f.map (c * ·)

def same (f g : Poly) : Bool := (add f (scale (-1) g)).all (· = 0)

def meanPoly (f : α → Poly) : Lottery α → Poly
  | [] => []
  | (p, x) :: rest => add (scale p (f x)) (meanPoly f rest)

def monomial (c : Rat) : Nat → Poly
  | 0 => [c]
  | k + 1 => 0 :: monomial c k

/-- Σ cₖ γᵏ (1 − γ)ᵈ⁻ᵏ, from the list c_d, …, c₀. -/
def blend : List Rat → Poly
  | [] => []
  | c :: cs => add (monomial c cs.length) (add (blend cs) (0 :: scale (-1) (blend cs)))

/-- c₀ > 0 and no cₖ is negative. -/
def positive : List Rat → Bool
  | [] => false
  | [c] => 0 < c
  | c :: d :: cs => 0 ≤ c ∧ positive (d :: cs)

theorem eval_add (f g : Poly) : eval γ (add f g) = eval γ f + eval γ g := by
  fun_induction add f g <;> grind [eval]

theorem eval_scale (f : Poly) : eval γ (scale c f) = c * eval γ f := by
  unfold scale
  induction f <;> grind [eval]

theorem eval_same {f g : Poly} (h : same f g) : eval γ f = eval γ g := by
  have vanishes (f : Poly) : f.all (· = 0) → eval γ f = 0 := by induction f <;> grind [eval]
  have := vanishes _ h
  grind [eval_add, eval_scale]

theorem eval_meanPoly (f : α → Poly) (d : Lottery α) :
    eval γ (meanPoly f d) = mean (fun x => eval γ (f x)) d := by
  induction d <;> grind [meanPoly, mean, eval, eval_add, eval_scale]

theorem eval_monomial (k : Nat) : eval γ (monomial c k) = c * γ ^ k := by
  induction k <;> grind [monomial, eval]

theorem eval_blend (cs : List Rat) :
    eval γ (blend (c :: cs)) = c * γ ^ cs.length + (1 - γ) * eval γ (blend cs) := by
  simp only [blend, eval_add, eval, eval_scale, eval_monomial]
  grind

theorem blend_pos (h0 : 0 ≤ γ) (h1 : γ < 1) :
    ∀ cs : List Rat, positive cs → 0 < eval γ (blend cs)
  | [c], h => by rw [eval_blend]; simp_all [positive, blend, eval, Rat.add_zero]
  | c :: d :: cs, h => by
    have ⟨hc, rest⟩ := of_decide_eq_true h
    have := Rat.mul_pos (a := 1 - γ) (by grind) (blend_pos h0 h1 _ rest)
    have := Rat.mul_nonneg hc (Rat.pow_nonneg (n := (d :: cs).length) h0)
    rw [eval_blend]
    grind

/-- v(s) = N(s) / D. -/
def closedForm (N : Nat → Poly) (D : Poly) (γ : Rat) : Values :=
  fun s => eval γ (N s) / eval γ D

/-- D · (r + γ v(s′)), as a polynomial. -/
def backup (N : Nat → Poly) (D : Poly) : Outcome → Poly
  | (r, some s) => add (scale r D) (0 :: N s)
  | (r, none) => scale r D

/-- N = D · T^π (N / D) as polynomials, and `signs` shows that D has no root in [0, 1). -/
def checkClosedForm (m : Model) (π : Policy) (N : Nat → Poly) (D : Poly) (signs : List Rat) :
    Bool :=
  m.Valid ∧ m.Allows π ∧ positive signs ∧ same D (blend signs) ∧ ∀ s ∈ List.range m.n,
    same (N s) (meanPoly (fun i => meanPoly (backup N D) (m.action s i)) (π s))

theorem checkClosedForm_sound {N : Nat → Poly} {D : Poly} {signs : List Rat}
    (h : checkClosedForm m π N D signs) :
    m.Valid ∧ m.Allows π ∧ ∀ γ : Rat, 0 ≤ γ → γ < 1 →
      0 < eval γ D ∧ UniqueSolution m.n (Tπ m π γ) (closedForm N D γ) := by
  have ⟨hm, hπ, hsigns, hD, hN⟩ := of_decide_eq_true h
  refine ⟨hm, hπ, fun γ h0 h1 => ?_⟩
  have pos : 0 < eval γ D := eval_same hD ▸ blend_pos h0 h1 signs hsigns
  refine ⟨pos, fixed_point_unique (Tπ_contraction hm hπ h0) h1 fun s hs => ?_⟩
  have cleared : ∀ o : Outcome,
      eval γ (backup N D o) = eval γ D * (o.1 + γ * future (closedForm N D γ) o.2) := by
    rintro ⟨r, _ | t⟩ <;> simp only [backup, future, closedForm, eval_add, eval_scale, eval] <;>
      grind
  have identity : eval γ (N s) = eval γ D * Tπ m π γ (closedForm N D γ) s := by
    simp only [eval_same (hN s (by simpa)), eval_meanPoly, cleared, mean_mul, Tπ, q]
  rw [closedForm, identity, Rat.mul_comm, Rat.mul_div_cancel (Rat.ne_of_gt pos)]

end Bellman
