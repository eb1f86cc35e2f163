#include "workloads/split_instances.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <span>

#include <fmt/format.h>

#include "core/names.hpp"
#include "epitome/core/random.hpp"
#include "epitome/split/generators.hpp"
#include "geometry/point_block.hpp"
#include "settings/option_keys.hpp"

namespace epitome::experiments {
namespace {

constexpr double max_generated_values = 2e9;
constexpr std::size_t most_fresh_rows = 2500;
constexpr char const* usual_clusters = "5";

struct TableGenerator {
    std::string_view name;
    Matrix<float> (*generate)(Settings const&, std::uint64_t seed);
    /// The target of a row, for the generators that have one.
    double (*target)(std::span<float const> row, Random&) = nullptr;
    bool has_classes = false;
};

/// Friedman's first benchmark (1991), standardised. Columns past the fifth are irrelevant, and
/// fewer than five are used in turn.
double friedman_target(std::span<float const> row, Random& random) {
    constexpr double mean = 14.41;
    constexpr double deviation = 4.98;
    auto const x = [&](std::size_t i) -> double { return row[i % row.size()]; };
    double const signal = 10 * std::sin(std::numbers::pi * x(0) * x(1)) +
                          20 * (x(2) - 0.5) * (x(2) - 0.5) + 10 * x(3) + 5 * x(4);
    return (signal + random.normal() - mean) / deviation;
}

/// Three about equally common classes: the low, middle and high values of that target.
double friedman_class(std::span<float const> row, Random& random) {
    constexpr double tercile = 0.45;
    double const value = friedman_target(row, random);
    return (value > -tercile ? 1 : 0) + (value > tercile ? 1 : 0);
}

/// Draws the targets of uniform points, and then gives their columns a variance of 1.
std::vector<double> draw_targets(TableGenerator const& generator, Matrix<float>& points,
                                 std::uint64_t seed) {
    Random random(derive_key(seed, "target"));
    std::vector<double> targets(points.rows());
    for (std::size_t row = 0; row < targets.size(); ++row) {
        targets[row] = generator.target(points.row(row), random);
    }
    for (float& value : points.values()) {
        value = (value - 0.5F) * std::sqrt(12.0F);
    }
    return targets;
}

template <auto generate>
Matrix<float> of_shape(Settings const& instance, std::uint64_t seed) {
    return generate(instance.integer("n"), instance.integer("dimension"), seed);
}

constexpr std::array table_generators = {
    TableGenerator{"gaussian", of_shape<gaussian_points>},
    TableGenerator{"uniform", of_shape<uniform_points>},
    TableGenerator{"mixture",
                   [](Settings const& instance, std::uint64_t seed) {
                       return mixture_points(instance.integer("n"), instance.integer("dimension"),
                                             instance.integer("clusters"), seed);
                   }},
    TableGenerator{"regression", of_shape<uniform_points>, friedman_target},
    TableGenerator{"classification", of_shape<uniform_points>, friedman_class, true},
};

TableGenerator const& table_generator_of(Settings const& instance) {
    return find_by_name(table_generators, "generator", instance.text("generator"));
}

void reject_if_set(Settings const& instance, std::string_view key, std::string_view owner) {
    if (instance.has(key)) {
        instance.reject(key, fmt::format("'{}' applies only to {}", key, owner));
    }
}

void reject_clusters(Settings const& instance) {
    if (instance.text("clusters") != usual_clusters) {
        reject_if_set(instance, "clusters", "the generator mixture");
    }
}

void check_generated(Settings const& instance) {
    for (auto const& key : split_data_keys()) {
        if (!key.fallback.empty() && instance.text(key.name) == key.fallback) {
            continue;
        }
        reject_if_set(instance, key.name, "instances from files, with no generator");
    }
    if (instance.text("generator") != "mixture") {
        reject_clusters(instance);
    }
    if (std::max(instance.real("n"), instance.real("clusters")) * instance.real("dimension") >
        max_generated_values) {
        instance.reject("n", fmt::format("a generated table may hold at most {:.0f} values",
                                         max_generated_values));
    }
}

struct DrawnRows {
    std::vector<detail::Row> instance;  ///< `n` of the rows, in the table's order.
    std::vector<detail::Row> fresh;     ///< Some of the others.
};

DrawnRows draw_rows(Settings const& instance, std::size_t rows, std::uint64_t seed) {
    if (instance.real("n") > static_cast<double>(rows)) {
        instance.reject("n", fmt::format("cannot draw {} rows from the {} of {}",
                                         instance.text("n"), rows, instance.text("files")));
    }
    std::vector<detail::Row> drawn(rows);
    std::iota(drawn.begin(), drawn.end(), 0);
    Random(seed).shuffle(drawn);
    auto const size = static_cast<std::size_t>(instance.integer("n"));
    auto const fresh = std::span(drawn).subspan(size, std::min(most_fresh_rows, rows - size));
    DrawnRows result = {.fresh = {fresh.begin(), fresh.end()}};
    drawn.resize(size);
    std::ranges::sort(drawn);
    result.instance = std::move(drawn);
    return result;
}

RowFacts facts_of_rows(RowFacts const& all, std::span<detail::Row const> rows) {
    auto const pick = [&]<class T>(std::vector<T> const& values) {
        std::vector<T> picked(values.empty() ? 0 : rows.size());
        for (std::size_t i = 0; i < picked.size(); ++i) {
            picked[i] = values[rows[i]];
        }
        return picked;
    };
    return {rows.size(),       pick(all.groups),        pick(all.strata), pick(all.fixed),
            pick(all.targets), all.targets_are_classes, pick(all.apart),  all.features};
}

}  // namespace

Keys split_instance_keys() {
    constexpr double most = std::numeric_limits<std::int32_t>::max();
    return split_data_keys() +
           Keys{{"generator", Scope::instance, Type::text, {}, 0, 0, names_of(table_generators)},
                {"n", Scope::instance, Type::integer, {}, 2, most},
                {"dimension", Scope::instance, Type::integer, {}, 1, most},
                {"clusters", Scope::instance, Type::integer, usual_clusters, 1, most}};
}

RowFacts facts_of_instances(Settings const& instance, std::string_view data) {
    if (instance.has("generator")) {
        check_generated(instance);
        RowFacts facts = {static_cast<std::size_t>(instance.integer("n"))};
        facts.features = instance.integer("dimension");
        if (auto const& generator = table_generator_of(instance); generator.target != nullptr) {
            facts.targets.resize(facts.rows);
            facts.targets_are_classes = generator.has_classes;
            facts.fresh_rows = most_fresh_rows;
        }
        return facts;
    }
    if (!instance.has("files")) {
        instance.reject("generator", "instances need a 'generator' or 'files'");
    }
    reject_if_set(instance, "dimension", "a generator");
    reject_clusters(instance);
    auto facts = facts_in(data);
    if (instance.has("n")) {
        auto const rows = draw_rows(instance, facts.rows, 0);
        facts = facts_of_rows(facts, rows.instance);
        facts.fresh_rows = rows.fresh.size();
    }
    return facts;
}

SplitTable make_split_table(Settings const& instance, std::uint64_t seed, std::string_view data,
                            bool keeps_codes) {
    if (instance.has("generator")) {
        auto const& generator = table_generator_of(instance);
        SplitTable table = {facts_of_instances(instance, data), generator.generate(instance, seed)};
        if (generator.target != nullptr) {
            auto const fresh_seed = derive_key(seed, "fresh");
            table.facts.targets = draw_targets(generator, table.points, seed);
            table.predictors.resize(table.points.columns());
            std::iota(table.predictors.begin(), table.predictors.end(), 0);
            table.fresh_points =
                uniform_points(most_fresh_rows, table.points.columns(), fresh_seed);
            table.fresh_targets = draw_targets(generator, table.fresh_points, fresh_seed);
        }
        return table;
    }
    auto table = table_in(instance, data, keeps_codes && !instance.has("n"));
    if (!instance.has("n")) {
        return table;
    }
    auto const rows = draw_rows(instance, table.facts.rows, seed);
    return {facts_of_rows(table.facts, rows.instance), detail::gather(table.points, rows.instance),
            std::move(table.predictors), detail::gather(table.points, rows.fresh),
            facts_of_rows(table.facts, rows.fresh).targets};
}

SplitRequest make_split_request(Settings const& instance, std::uint64_t seed, std::string_view data,
                                RowFacts& facts) {
    auto request = request_in(instance, data);
    facts = facts_in(data);
    if (instance.has("n")) {
        auto const rows = draw_rows(instance, facts.rows, seed).instance;
        request.table =
            with_rows(request.table, std::vector<std::size_t>(rows.begin(), rows.end()));
        facts = facts_of_rows(facts, rows);
    }
    return request;
}

SplitTable split_table_from(std::span<Numbers const> arrays) {
    auto const& [shape, values] = arrays.front();
    SplitTable table{
        {shape.front()},
        {std::vector<float>(values.begin(), values.end()), shape.front(), shape.back()}};
    if (arrays.size() > 1) {
        table.facts.strata = whole_numbers(arrays.back(), "the generator");
    }
    return table;
}

}  // namespace epitome::experiments
