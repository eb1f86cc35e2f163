#include "epitome/split/split.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "geometry/point_checks.hpp"
#include "geometry/row_order.hpp"
#include "score/apart.hpp"
#include "split/constraints/sizes.hpp"
#include "split/methods/design/biased_coin.hpp"
#include "split/methods/design/design.hpp"
#include "split/methods/registry.hpp"
#include "split/pieces/batch_options.hpp"
#include "split/pieces/ordered_split.hpp"
#include "split/pipeline.hpp"

namespace epitome {
namespace {

using namespace detail;

void check_codes(std::string_view name, std::span<std::int32_t const> codes, std::size_t rows,
                 std::int64_t least, std::int64_t most) {
    if (!codes.empty() && codes.size() != rows) {
        throw InputError(fmt::format("{} has {} entries for {} rows", name, codes.size(), rows));
    }
    auto const stray =
        std::ranges::find_if(codes, [&](auto code) { return code < least || code > most; });
    if (stray != codes.end()) {
        throw InputError(fmt::format("{} holds {} for row {}, which is not from {} to {}", name,
                                     *stray, stray - codes.begin(), least, most));
    }
}

void check_options(std::size_t rows, SplitOptions const& options) {
    constexpr auto max_code = std::numeric_limits<std::int32_t>::max();
    if (options.effort < SplitOptions::min_effort || options.effort > SplitOptions::max_effort) {
        throw InputError(fmt::format("the effort must be from {} to {}, not {}",
                                     SplitOptions::min_effort, SplitOptions::max_effort,
                                     options.effort));
    }
    if (options.slack < 0 || options.slack > SplitOptions::max_slack) {
        throw InputError(fmt::format("the slack must be from 0 to {}, not {}",
                                     SplitOptions::max_slack, options.slack));
    }
    check_codes("the list of rows to keep apart", options.apart, rows, 0, max_code);
    check_codes("the list of groups", options.groups, rows, 0, max_code);
    check_codes("the list of strata", options.strata, rows, 0, max_code);
    check_codes("the list of fixed parts", options.fixed, rows, unassigned,
                std::ssize(options.shares) - 1);
    if (!options.order.empty() &&
        (options.order.size() != rows ||
         !std::ranges::all_of(options.order, [](double x) { return std::isfinite(x); }))) {
        throw InputError(
            fmt::format("the order must have a finite value for each of the {} rows", rows));
    }
    if (!options.keys.empty() && options.keys.size() != rows) {
        throw InputError(fmt::format("there are {} keys for {} rows", options.keys.size(), rows));
    }
    for (Target const& target : options.targets) {
        if (target.values.size() != rows ||
            !std::ranges::all_of(target.values, [](double x) { return std::isfinite(x); })) {
            throw InputError(
                fmt::format("a target must have a finite value for each of the {} rows", rows));
        }
    }
    if (options.tags.columns() > 0 && options.tags.rows() != rows) {
        throw InputError(
            fmt::format("there are tags for {} rows, not {}", options.tags.rows(), rows));
    }
    constexpr std::size_t max_tags_times_parts = 1'000'000;
    if (options.tags.columns() * options.shares.size() > max_tags_times_parts) {
        throw InputError(
            fmt::format("{} tags in {} parts are too many: their product may be at most {}",
                        options.tags.columns(), options.shares.size(), max_tags_times_parts));
    }
}

bool has_constraints(SplitOptions const& options) {
    return !options.groups.empty() || !options.strata.empty() || !options.fixed.empty() ||
           !options.apart.empty() || options.keep_duplicates_together || options.tags.columns() > 0;
}

Split split_whole(RowBatch const& rows, SplitOptions const& options) {
    BatchOptions own(rows, options);
    check_split(rows.size(), own);
    if (is_by_coin(rows.size(), own)) {
        return enrol_by_coin(rows.points(), own);
    }
    auto const method = method_of(options);
    if (method.added) {
        // A caller's method may know the caller's codes.
        own.groups = options.groups.empty() ? own.groups : options.groups;
        own.strata = options.strata.empty() ? own.strata : options.strata;
    }
    auto const sizes = options.is_allocation ? apportion_by_lot(rows.size(), own.shares, own.seed)
                                             : part_sizes(rows.size(), own.shares);
    return run_method(
        method, {rows.points(), sizes, own.seed, own.effort, own.execution, own.level_columns},
        own);
}

}  // namespace

void detail::check_lists(std::size_t rows, SplitOptions const& options) {
    auto const method = method_of(options);
    if (is_by_coin(rows, options)) {
        check_options(rows, options);
        return;
    }
    check_limits(method.name, method.limits, part_sizes(rows, options.shares));
    check_options(rows, options);
    if (method.constrained == nullptr && !method.added_takes_constraints &&
        has_constraints(options)) {
        throw InputError(
            fmt::format("the method {} cannot keep to groups, strata, duplicates, fixed rows or "
                        "rows apart; use refined, "
                        "fair, holdout, hmp or random",
                        method.name));
    }
    check_constraints(options);
}

void check_split(std::size_t rows, SplitOptions const& options) {
    check_lists(rows, options);
    check_design_options(options);
}

Split split(Points points, SplitOptions const& options) {
    check_split(points.rows(), options);
    check_points(points);
    for (auto const [column, weight] : options.level_columns) {
        if (column >= points.columns() || !std::isfinite(weight)) {
            throw InputError("a column of levels must be one of the points', with a finite weight");
        }
    }
    RowBatch all{.numbers = std::vector<Row>(points.rows()), .lent_points = points};
    std::iota(all.numbers.begin(), all.numbers.end(), 0);
    EncodedRows rows(std::move(all), {.features = points.columns()});
    auto own = options;
    auto copies = take_constraints(rows, own);
    auto result = draw_split(rows, own, plan_route(rows, own));
    if (!copies.warning.empty()) {
        result.warnings.push_back(std::move(copies.warning));
    }
    if (auto warning = crowding_warning(options.apart, options.groups, result.labels);
        !warning.empty()) {
        result.warnings.push_back(std::move(warning));
    }
    return result;
}

Split detail::draw_split(EncodedRows& rows, SplitOptions options, RoutePlan const& route,
                         LabelSink const& sink) {
    // Stages report their own shares, and some only show that they are alive.
    double done = 0;
    options.execution.threads = thread_count(options.execution);
    if (auto& report = options.execution.on_progress) {
        report = [&done, report](double share) { report(done = std::max(done, share)); };
    }
    Split result;
    auto const in_pieces = [&](LabelSink const& take) {
        return route.in_order ? split_in_order(rows, options, take)
                              : split_in_regions(rows, options, route, take);
    };
    if (!route.in_regions && !route.in_order) {
        result = split_whole(*rows.held(), options);
    } else if (rows.held() == nullptr) {
        result = in_pieces(sink);
    } else {
        Labels labels(rows.count());
        result = in_pieces([&](RowBatch const& batch, LabelsView own) {
            for (std::size_t i = 0; i < own.size(); ++i) {
                labels[batch.numbers[i]] = own[i];
            }
        });
        result.labels = std::move(labels);
    }
    report_progress(options.execution, 1);
    return result;
}

std::size_t count_crossing_copies(Points points, LabelsView labels, Execution const& execution) {
    if (labels.size() != points.rows()) {
        throw InputError("there must be one label for each row");
    }
    auto const order = content_order(points, 0, execution);
    std::size_t count = 0;
    for_each_run_of_copies(points, order, [&](auto copies) {
        if (std::ranges::any_of(copies,
                                [&](auto row) { return labels[row] != labels[copies[0]]; })) {
            count += copies.size();
        }
    });
    return count;
}

}  // namespace epitome
