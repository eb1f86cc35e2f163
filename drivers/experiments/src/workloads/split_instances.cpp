#include "workloads/split_instances.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "epitome/core/names.hpp"
#include "epitome/core/random.hpp"
#include "epitome/split/generators.hpp"

namespace epitome::experiments {
namespace {

constexpr double max_generated_values = 2e9;
constexpr char const* usual_clusters = "5";

struct TableGenerator {
    std::string_view name;
    Matrix<float> (*generate)(Settings const&, std::uint64_t seed);
};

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
};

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

/// `n` of the rows, in the table's order.
std::vector<std::size_t> draw_rows(Settings const& instance, std::size_t rows, std::uint64_t seed) {
    if (instance.real("n") > static_cast<double>(rows)) {
        instance.reject("n", fmt::format("cannot draw {} rows from the {} of {}",
                                         instance.text("n"), rows, instance.text("files")));
    }
    std::vector<std::size_t> drawn(rows);
    std::iota(drawn.begin(), drawn.end(), 0);
    Random(seed).shuffle(drawn);
    drawn.resize(instance.integer("n"));
    std::ranges::sort(drawn);
    return drawn;
}

RowFacts facts_of_rows(RowFacts const& all, std::span<std::size_t const> rows) {
    auto const pick = [&]<class T>(std::vector<T> const& values) {
        std::vector<T> picked(values.empty() ? 0 : rows.size());
        for (std::size_t i = 0; i < picked.size(); ++i) {
            picked[i] = values[rows[i]];
        }
        return picked;
    };
    return {rows.size(),       pick(all.groups),        pick(all.strata), pick(all.fixed),
            pick(all.targets), all.targets_are_classes, pick(all.apart)};
}

}  // namespace

std::vector<Key> split_instance_keys() {
    constexpr double most = std::numeric_limits<std::int32_t>::max();
    auto keys = split_data_keys();
    keys.insert(keys.end(),
                {{.name = "generator",
                  .scope = Scope::instance,
                  .type = Type::text,
                  .choices = names_of(table_generators)},
                 {"n", Scope::instance, Type::integer, {}, 2, most},
                 {"dimension", Scope::instance, Type::integer, {}, 1, most},
                 {"clusters", Scope::instance, Type::integer, usual_clusters, 1, most}});
    return keys;
}

RowFacts facts_of_instances(Settings const& instance, std::string_view data) {
    if (instance.has("generator")) {
        check_generated(instance);
        return {static_cast<std::size_t>(instance.integer("n"))};
    }
    if (!instance.has("files")) {
        instance.reject("generator", "instances need a 'generator' or 'files'");
    }
    reject_if_set(instance, "dimension", "a generator");
    reject_clusters(instance);
    auto const facts = facts_in(data);
    return instance.has("n") ? facts_of_rows(facts, draw_rows(instance, facts.rows, 0)) : facts;
}

SplitTable make_split_table(Settings const& instance, std::uint64_t seed, std::string_view data) {
    if (instance.has("generator")) {
        auto const& generator =
            find_by_name(table_generators, "generator", instance.text("generator"));
        return {facts_of_instances(instance, data), generator.generate(instance, seed)};
    }
    auto table = table_in(data);
    if (!instance.has("n")) {
        return table;
    }
    auto const rows = draw_rows(instance, table.facts.rows, seed);
    Matrix<float> points(rows.size(), table.points.columns());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        std::ranges::copy(table.points.row(rows[i]), points.row(i).begin());
    }
    return {facts_of_rows(table.facts, rows), std::move(points), std::move(table.predictors)};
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
