#include "correspondence/weights.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace epitome::detail {
namespace {

struct Share {
    double weight;
    Weight count;
};

std::vector<Share> shares_of(NamedProblem const& problem) {
    auto const& given = problem.weights;
    bool const is_per_input = given.size() == problem.inputs.size();
    std::vector<Share> shares;
    for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
        auto const& factors = problem.inputs[i].row_weights;
        for (std::size_t row = 0; Weight const count : counts_of(problem.inputs[i])) {
            double const factor = row < factors.size() ? factors[row++] : 1;
            auto const at = is_per_input ? i : shares.size();
            shares.push_back({factor * (at < given.size() ? given[at] : 1), count});
        }
    }
    if (!given.empty() && !is_per_input && given.size() != shares.size()) {
        auto const or_rows = fmt::format(" that hold {} correspondences", shares.size());
        throw InputError(fmt::format("{} weights for {} inputs{}: give one for each", given.size(),
                                     problem.inputs.size(),
                                     shares.size() == problem.inputs.size() ? "" : or_rows));
    }
    for (double const weight : given) {
        if (!(weight > 0) || std::isinf(weight)) {
            throw InputError(fmt::format(
                "the weight {} is not a positive number. To ignore an input, leave it out",
                weight));
        }
    }
    return shares;
}

bool fits(std::span<Share const> shares, double scale) {
    double total = 0;
    for (auto const [weight, count] : shares) {
        total += std::round(weight * scale) * static_cast<double>(count);
    }
    return total <= CorrespondenceSet::max_total_weight;
}

bool are_whole(std::span<Share const> shares, double scale) {
    constexpr double rounding_error = 1e-14;
    return std::ranges::all_of(shares, [&](Share share) {
        double const scaled = share.weight * scale;
        return std::abs(scaled - std::round(scaled)) <= rounding_error * scaled;
    });
}

}  // namespace

std::vector<Weight> counts_of(NamedInput const& input) {
    if (auto const* const given = std::get_if<RankingRows>(&input.content)) {
        std::vector<Weight> counts(given->rankings.size());
        std::ranges::transform(given->rankings, counts.begin(), &NamedRanking::count);
        return counts;
    }
    auto const* const rows = std::get_if<ImageRows>(&input.content);
    if (rows == nullptr) {
        return {1};
    }
    return rows->counts.empty() ? std::vector<Weight>(rows->images.rows(), 1) : rows->counts;
}

WholeWeights whole_weights(NamedProblem const& problem, std::vector<Message>& warnings) {
    constexpr double largest_scale = 1e15;
    auto const shares = shares_of(problem);
    double scale = 1;
    if (!fits(shares, scale)) {
        throw InputError(fmt::format("the inputs' weights and counts sum to more than {}",
                                     CorrespondenceSet::max_total_weight));
    }
    while (!are_whole(shares, scale) && scale < largest_scale && fits(shares, 10 * scale)) {
        scale *= 10;
    }
    if (!are_whole(shares, scale)) {
        warnings.emplace_back(
            fmt::format("the weights were rounded to multiples of {}", 1 / scale));
    }
    WholeWeights whole{.scale = std::llround(scale)};
    for (auto const [weight, count] : shares) {
        whole.weights.push_back(std::llround(weight * scale) * count);
        if (whole.weights.back() == 0) {
            throw InputError(fmt::format("the weight {} is too small beside the others", weight));
        }
    }
    return whole;
}

}  // namespace epitome::detail
