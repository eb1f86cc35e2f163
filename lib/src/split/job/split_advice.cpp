#include "split/job/split_advice.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "split/methods/design/biased_coin.hpp"
#include "split/methods/registry.hpp"

namespace epitome::detail {

void warn_of_unused_options(SplitOptions const& options, Selection const& selection,
                            bool has_groups, std::vector<Message>& warnings) {
    auto const method = method_of(options);
    bool const is_free = !has_groups && !options.keep_duplicates_together &&
                         options.fixed.empty() && options.apart.empty() &&
                         options.tags.columns() == 0;
    if (method.ignores_seed && options.seed != 0 && is_free) {
        warnings.push_back(fmt::format("the method {} ignores the ", method.name) +
                           mention("seed") +
                           ", and gives one split for all. For different splits, give " +
                           mention("method", "fair"));
    }
    if (!method.takes_targets && !selection.target.empty()) {
        warnings.push_back(fmt::format("the method {} only leaves the ", method.name) +
                           mention("target") + " out; " + mention("method", "holdout") +
                           " balances it");
    }
}

void warn_of_few_groups(SplitOptions const& options, std::vector<Message>& warnings) {
    constexpr std::size_t enough_groups = 14;
    constexpr double about_equal = 1.1;
    if (options.counts_groups || !options.fixed.empty() || options.groups.empty() ||
        !method_of(options).has_equal_chances || options.method == nearly_random_name) {
        return;
    }
    std::map<std::int32_t, double> sizes;
    for (auto const group : options.groups) {
        ++sizes[group];
        if (sizes.size() >= enough_groups) {
            return;
        }
    }
    auto const [least, most] =
        std::ranges::minmax_element(sizes, {}, [](auto const& entry) { return entry.second; });
    // With one group for each part, there is nothing else to count.
    if (sizes.size() > options.shares.size() && most->second > about_equal * least->second) {
        warnings.push_back(
            fmt::format("{} groups of unequal size can meet the shares of the rows in few ways, so "
                        "seeds repeat allocations and may favour some groups. For a trial, give ",
                        sizes.size()) +
            mention("count", "groups"));
    }
}

std::optional<Part> training_part(std::span<double const> shares) {
    auto const largest = std::ranges::max_element(shares);
    return std::ranges::count(shares, *largest) > 1
               ? std::nullopt
               : std::optional(static_cast<Part>(largest - shares.begin()));
}

void warn_of_untrained_classes(std::span<std::size_t const> trained_rows,
                               std::function<std::string(std::size_t)> const& name_of_stratum,
                               std::vector<Message>& warnings) {
    constexpr std::size_t most_named = 20;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < trained_rows.size() && names.size() < most_named; ++i) {
        if (trained_rows[i] == 0) {
            names.push_back(name_of_stratum(i));
        }
    }
    if (std::size_t const lacking = std::ranges::count(trained_rows, 0); lacking > 0) {
        warnings.emplace_back(fmt::format(
            "the largest part has no row of {} of the classes, so a model trained on it cannot "
            "learn them: {}{}",
            lacking, fmt::join(names, ", "), lacking > names.size() ? ", ..." : ""));
    }
}

}  // namespace epitome::detail
