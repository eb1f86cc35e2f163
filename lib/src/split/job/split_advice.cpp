#include "split/job/split_advice.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "epitome/split/registry.hpp"
#include "split/constraints/strata.hpp"
#include "table/categories.hpp"

namespace epitome::detail {

constexpr std::size_t most_classes_named = 20;

Table cells_of_strata(SplitRequest const& request) {
    Table columns;
    if (request.options.strata.empty() && !request.selection.stratify.empty()) {
        try {
            for (auto const j : stratum_columns(headings_of(request.table), request.selection)) {
                columns.push_back(column_at(request.table, j));
            }
        } catch (InputError const& error) {
            throw InputError({request.table.name}, error.message());
        }
    }
    return columns;
}

std::vector<std::string> names_of_strata(Table const& columns,
                                         std::span<std::int32_t const> strata) {
    std::vector<std::size_t> examples(std::ranges::max(strata) + 1);
    for (std::size_t row = 0; row < strata.size(); ++row) {
        examples[strata[row]] = row;
    }
    std::vector<std::string> names(examples.size());
    for (Column const& column : columns) {
        auto const cells = categories_of(column);
        for (std::size_t stratum = 0; stratum < names.size(); ++stratum) {
            names[stratum] += &column == &columns.front() ? "" : "/";
            names[stratum] += cells.names[cells.codes[examples[stratum]]];
        }
    }
    return names;
}

void warn_of_unused_options(SplitOptions const& options, Selection const& selection,
                            std::vector<Message>& warnings) {
    bool const follows_chain_alone = options.groups.empty() && !options.keep_duplicates_together &&
                                     options.fixed.empty() && options.apart.empty() &&
                                     options.tags.columns() == 0;
    if (options.method == "hmp" && options.seed != 0 && follows_chain_alone) {
        warnings.push_back("the method hmp ignores the " + mention("seed") +
                           ", and gives one split for all. For different splits, give " +
                           mention("method", "fair"));
    }
    if (options.method != "holdout" && !selection.target.empty()) {
        warnings.push_back(fmt::format("the method {} only leaves the ", options.method) +
                           mention("target") + " out; " + mention("method", "holdout") +
                           " balances it");
    }
}

void warn_of_few_groups(SplitOptions const& options, std::vector<Message>& warnings) {
    constexpr std::size_t enough_groups = 14;
    constexpr double about_equal = 1.1;
    if (options.counts_groups || !options.fixed.empty() || options.own_method ||
        options.groups.empty() || !has_equal_chances(options.method)) {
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

std::string untrained_classes_warning(std::span<std::string const> names, std::size_t count) {
    names = names.first(std::min(names.size(), most_classes_named));
    return fmt::format(
        "the largest part has no row of {} of the classes, so a model trained on it cannot learn "
        "them: {}{}",
        count, fmt::join(names, ", "), count > names.size() ? ", ..." : "");
}

void warn_of_untrained_classes(SplitOptions const& options, LabelsView labels,
                               std::span<std::string const> stratum_names,
                               std::vector<Message>& warnings) {
    auto const training = training_part(options.shares);
    if (options.strata.empty() || !training) {
        return;
    }
    auto const strata = dense_codes(options.strata);
    std::vector<bool> is_settled(std::ranges::max(strata) + 1);
    for (std::size_t row = 0; row < labels.size(); ++row) {
        is_settled[strata[row]] = is_settled[strata[row]] || labels[row] == training;
    }
    auto const lacking =
        static_cast<std::size_t>(std::count(is_settled.begin(), is_settled.end(), false));
    std::vector<std::string> names;
    for (std::size_t row = 0; row < labels.size() && names.size() < most_classes_named; ++row) {
        if (!is_settled[strata[row]]) {
            is_settled[strata[row]] = true;
            auto const code = static_cast<std::size_t>(options.strata[row]);
            names.push_back(code < stratum_names.size() ? excerpt(stratum_names[code])
                                                        : fmt::format("that of row {}", row + 1));
        }
    }
    if (lacking > 0) {
        warnings.emplace_back(untrained_classes_warning(names, lacking));
    }
}

}  // namespace epitome::detail
