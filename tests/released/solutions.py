# The worked solutions of 0.2.0, as a student would paste them. They use their notebook's names.


def mean_squared_error(predictions, y):
    # Square first, so that misses above and below cannot cancel.
    return float(np.mean((predictions - y) ** 2))


def loss_gradient(features, y, theta):
    misses = features @ theta - y  # one for each example
    return 2 * features.T @ misses  # one for each weight


def least_squares(x, y):
    features = np.column_stack([np.ones(len(x)), x])  # the ones carry the intercept
    return np.linalg.solve(features.T @ features, features.T @ y)


def baseline_rmse(y_train, y_new):
    guess = y_train.mean()  # the new targets are unknown when we predict
    return float(np.sqrt(np.mean((guess - y_new) ** 2)))


def comfort_point(x, y):
    # For a fixed c, the V is a line in the new input |x - c|. So fit a line for each c.
    def error(c):
        features = np.column_stack([np.ones(len(x)), abs(x - c)])
        theta = np.linalg.solve(features.T @ features, features.T @ y)
        return np.mean((features @ theta - y) ** 2)

    return min(np.linspace(x.min(), x.max(), 200), key=error)


def fit_mileage(cars):
    # A list of names selects a table, and one name selects a column.
    return LinearRegression().fit(cars[["weight", "year"]], cars["mpg"])


def power_features(x, degree):
    columns = []
    for power in range(degree + 1):  # x**0 is the column of ones
        columns.append(x**power)
    return np.column_stack(columns)


def scale(train, new):
    low, high = train.min(), train.max()  # `new` has no say in these
    return 2 * (new - low) / (high - low) - 1


def first_wild_degree(x, y):
    # A fit is tame at its training inputs. It goes wild between them, so look there.
    # With fewer days the gaps are wider, and that tends to happen at a lower degree.
    grid = np.linspace(x.min(), x.max(), 500).reshape(-1, 1)
    for degree in range(1, 101):
        if PolynomialRegression(degree).fit(x.reshape(-1, 1), y).predict(grid).min() < 0:
            return degree
    return None


def monomials(x, degree):
    # A monomial of degree d is a choice of d inputs, repeats allowed, order ignored.
    # Choosing none gives the empty product, 1.
    return [
        math.prod(chosen)
        for d in range(degree + 1)
        for chosen in combinations_with_replacement(x, d)
    ]


def largest_degree(n, limit):
    degree = 0
    while math.comb(n + degree + 1, degree + 1) <= limit:  # would one more degree still fit?
        degree += 1
    return degree


def fit_mileage_curve(cars, degree):
    model = make_pipeline(StandardScaler(), PolynomialFeatures(degree), LinearRegression())
    return model.fit(cars[["weight", "year"]], cars["mpg"])


def bias_and_variance(predictions, true_value):
    middle = predictions.mean()
    return (middle - true_value) ** 2, np.mean((predictions - middle) ** 2)


def holdout_error(degree, X, y, train, held):
    model = PolynomialRegression(degree).fit(X[train], y[train])  # it never sees `held`
    return float(np.mean((model.predict(X[held]) - y[held]) ** 2))


def simplest_degree(errors, margin):
    limit = errors.min() + margin
    for degree in range(len(errors)):
        if errors[degree] <= limit:
            return degree
    return None


def lucky_seed(X, y):
    for seed in range(100):
        split = ShuffleSplit(1, test_size=0.3, random_state=seed)
        errors = sweep(PolynomialRegression(), "degree", [4, 25], X, y, cv=split)["validation"]
        if errors[25] < errors[4]:
            return seed
    return None


def kfold_indices(m, k):
    rows = np.arange(m)
    # array_split spreads the remainder, so no row is lost when k does not divide m.
    return [(np.setdiff1d(rows, held), held) for held in np.array_split(rows, k)]


def best_car_degree(cars, folds):
    degrees = [1, 2, 3, 4, 5]
    model = make_pipeline(StandardScaler(), PolynomialFeatures(), LinearRegression())
    _, scores = validation_curve(
        model,
        cars[["weight", "year"]],
        cars["mpg"],
        cv=folds,
        scoring="neg_mean_squared_error",
        param_name="polynomialfeatures__degree",
        param_range=degrees,
    )
    errors = -scores.mean(axis=1)  # one for each degree
    return degrees[errors.argmin()]


def loo_predictions(features, y):
    hat = features @ np.linalg.solve(features.T @ features, features.T)
    residuals = y - hat @ y
    # Left out, example i is missed by r / (1 - h). Its prediction is its target less that miss.
    return y - residuals / (1 - np.diag(hat))


def ridge_objective(theta, features, y, penalty):
    misses = features @ theta - y
    return float(misses @ misses + penalty * theta @ theta)  # v @ v is ‖v‖²


def ridge_step(theta, features, y, penalty, rate):
    gradient = 2 * features.T @ (features @ theta - y) + 2 * penalty * theta
    return theta - rate * gradient


def ridge_weights(features, y, penalty):
    shrink = penalty * np.eye(features.shape[1])
    shrink[0, 0] = 0  # the constant's weight is not in the penalty, so not in its gradient
    return np.linalg.solve(features.T @ features + shrink, features.T @ y)


def taming_penalty(X, y, folds):
    penalties = np.logspace(-10, -3, 29)  # four to a decade: a dip can be narrow
    errors = sweep(PolynomialRegression(50), "penalty", penalties, X, y, cv=folds)
    return errors["validation"].idxmin()


def best_setting(degrees, penalties, X, y, folds):
    scores = {}
    for degree in degrees:
        errors = sweep(PolynomialRegression(degree), "penalty", penalties, X, y, cv=folds)
        for penalty in penalties:
            scores[degree, penalty] = errors.loc[penalty, "validation"]
    return min(scores, key=lambda pair: scores[pair])  # the pair with the lowest error


def best_car_alpha(X, y, alphas, folds):
    model = make_pipeline(StandardScaler(), PolynomialFeatures(degree=3), Ridge())
    options = {"ridge__alpha": alphas}
    search = GridSearchCV(model, options, cv=folds, scoring="neg_mean_squared_error")
    return search.fit(X, y).best_params_["ridge__alpha"]


def our_penalty(their_lambda, m):
    # Multiplying their objective by m leaves its minimum where it was, and gives our summed loss.
    return m * their_lambda / 2


def one_bump(x, center, bandwidth):
    return np.exp(-((x - center) ** 2) / (2 * bandwidth**2))


def bump_features(x, centers, bandwidth):
    gaps = x[:, None] - centers  # a column minus a row: every input against every center
    bumps = np.exp(-(gaps**2) / (2 * bandwidth**2))
    return np.column_stack([np.ones(len(x)), bumps])


def bump_predict(x, centers, bandwidth, theta):
    return rbf_features(x, centers, bandwidth) @ theta  # h(x) = θᵀφ(x), for each row


def median_trick(X):
    distances = np.sqrt(squared_distances(X, X))
    # Each pair appears twice, which leaves the median as it is. The zeros would lower it.
    return float(np.median(distances[distances > 0]))


def frugal_model(X, y, folds):
    scores = {}
    for bandwidth in np.arange(2, 11) / 10:  # σ and λ are searched together
        model = RBFRegression(3, bandwidth)
        errors = sweep(model, "penalty", np.logspace(-4, 1, 6), X, y, cv=folds)["validation"]
        scores[errors.min()] = RBFRegression(3, bandwidth, penalty=errors.idxmin())
    return scores[min(scores)]


def car_bumps(X, y, new, centers, bandwidth):
    gamma = 1 / (2 * bandwidth**2)
    model = Ridge(alpha=0.1).fit(rbf_kernel(X, centers, gamma=gamma), y)
    return model.predict(rbf_kernel(new, centers, gamma=gamma))  # the same centers


def pairwise_squares(X, Z):
    middle = X.mean(axis=0)
    X, Z = X - middle, Z - middle  # the same shift for both leaves the distances alone
    squares = (X**2).sum(axis=1)[:, None] + (Z**2).sum(axis=1) - 2 * X @ Z.T
    return np.maximum(squares, 0)  # rounding can leave a zero slightly negative


def cubic_features(x):
    # (xz + 1)³ = 1 + 3xz + 3x²z² + x³z³. Each side of the product brings one root of each 3.
    return np.column_stack([x**0, np.sqrt(3) * x, np.sqrt(3) * x**2, x**3])


def kernel_matrix(X, Z, degree):
    return (X @ Z.T + 1) ** degree  # ** works entry by entry


def kernel_objective(alpha, K, y, penalty):
    predictions = K @ alpha
    return float(np.sum((predictions - y) ** 2) + penalty * alpha @ K @ alpha)  # ‖θ‖² = αᵀKα


def kernel_predict(X, y, new, bandwidth, penalty):
    K = rbf_kernel(X, X, bandwidth)
    alpha = np.linalg.solve(K + penalty * np.eye(len(X)), y)
    return rbf_kernel(new, X, bandwidth) @ alpha  # each new input against every example


def seasonal_model(X, y, folds):
    scores = {}
    for bandwidth in [0.1, 0.2, 0.3, 0.5, 0.8]:
        model = KernelRidge(bandwidth=bandwidth)
        errors = sweep(model, "penalty", np.logspace(-3, 1, 5), X, y, cv=folds)["validation"]
        scores[errors.min()] = KernelRidge(bandwidth=bandwidth, penalty=errors.idxmin())
    return scores[min(scores)]


def car_kernel(X, y, folds):
    # These two values came from trying powers of ten for each.
    # In the lesson, with_care(kernel) can replace the last two lines.
    kernel = kernel_ridge.KernelRidge(kernel="rbf", gamma=0.1, alpha=0.1)
    scaled = make_pipeline(StandardScaler(), kernel)
    return TransformedTargetRegressor(scaled, transformer=StandardScaler())


def boundary_distances(theta, b, X):
    return np.abs(X @ theta + b) / np.linalg.norm(theta)


def hinge_objective(theta, b, features, y, penalty):
    signed = y * (features @ theta + b)
    return np.maximum(0, 1 - signed).sum() + penalty * theta @ theta  # b is not penalized


def hinge_subgradient(theta, b, features, y, penalty):
    short = y * (features @ theta + b) < 1  # only these examples have any loss
    return -features[short].T @ y[short] + 2 * penalty * theta


def better_pair(line, inputs, y, folds):
    # Greedy: take the best single input, then its best partner. That is 59 tries, not 435.
    def accuracy(columns):
        return cross_val_score(line, inputs[columns].to_numpy(), y, cv=folds).mean()

    best = max(inputs.columns, key=lambda name: accuracy([name]))
    return max(([best, name] for name in inputs.columns if name != best), key=accuracy)


def from_svc(C, gamma):
    # Solve C = 1 / (2λ) for λ, and γ = 1 / (2σ²) for σ.
    return 1 / (2 * C), 1 / np.sqrt(2 * gamma)


def recall_of(y, predicted):
    # Keep the cases that really are +1, and take the share of them that were found.
    return float(np.mean(predicted[y == 1] == 1))


def rare_class_model(X, y, folds):
    # With so few malignant cases to learn from, the line beats the RBF kernel.
    return make_pipeline(StandardScaler(), SVC(kernel="linear", class_weight="balanced"))
