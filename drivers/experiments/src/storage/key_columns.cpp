#include "storage/key_columns.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <set>

#include "system/raw_bytes.hpp"

namespace epitome::experiments {
namespace {

using hdf5::Field;

/// An option of users' code is of the narrowest type that holds all of its values.
Type type_of_option(std::span<Value const* const> values) {
    auto const is_whole = [](Value const* value) {
        constexpr double largest_exact_integer = 0x1p53;
        return value->text.find_first_of(".-", 1) == std::string::npos &&
               std::abs(value->numbers.front()) <= largest_exact_integer;
    };
    if (std::ranges::any_of(values, [](Value const* value) { return value->numbers.empty(); })) {
        return Type::text;
    }
    return std::ranges::all_of(values, is_whole) ? Type::integer : Type::real;
}

Field field_of(Sweep const& sweep, std::size_t position) {
    auto const& key = sweep.keys()[position];
    auto const values = sweep.values_of(position);
    auto const type = key.type == Type::any ? type_of_option(values) : key.type;
    if (type == Type::integer || type == Type::flag) {
        return {key.name, Field::Type::integer};
    }
    if (type == Type::real) {
        return {key.name, Field::Type::real};
    }
    std::size_t longest = 1;
    for (auto const* const value : values) {
        longest = std::max(longest, value->text.size());
    }
    return {key.name, Field::Type::text, longest};
}

std::vector<Field> fields_of(Sweep const& sweep, std::span<std::size_t const> keys) {
    std::vector<Field> fields;
    for (auto const position : keys) {
        fields.push_back(field_of(sweep, position));
    }
    return fields;
}

/// Drops the prefix of users' options. A name that another column has gets "option_" in front, and
/// the workload's keys come first in that.
void give_distinct_names(Plan const& plan, std::initializer_list<std::vector<Field>*> lists) {
    auto const sizes = plan.workload().size_names;
    std::set<std::string> taken(sizes.begin(), sizes.end());
    taken.insert({"task", "method", "repeat", "rank", "count", "message"});
    auto figures = plan.figures();
    figures.insert(figures.end(), {"seconds", "peak_mb"});
    for (auto const& figure : figures) {
        for (auto const* const suffix : {"", "_count", "_mean", "_sd", "_low", "_high"}) {
            taken.insert(figure + suffix);
        }
    }
    std::vector<Field*> fields;
    for (auto* const list : lists) {
        std::ranges::transform(*list, std::back_inserter(fields), [](Field& f) { return &f; });
    }
    std::ranges::stable_partition(
        fields, [](Field const* field) { return !field->name.starts_with(option_prefix); });
    for (auto* const field : fields) {
        field->name.erase(0, field->name.starts_with(option_prefix) ? option_prefix.size() : 0);
        while (!taken.insert(field->name).second) {
            field->name.insert(0, "option_");
        }
    }
}

std::string cells_of(Settings const& settings, std::span<std::size_t const> keys,
                     std::span<Field const> fields) {
    std::string cells;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        auto const* const value = settings.values()[keys[i]];
        if (fields[i].type == Field::Type::integer) {
            put(cells, static_cast<std::int64_t>(value ? value->numbers.front() : -1));
        } else if (fields[i].type == Field::Type::real) {
            put(cells, value ? value->numbers.front() : std::numeric_limits<double>::quiet_NaN());
        } else {
            put_cell(cells, value ? value->text : "", fields[i].bytes);
        }
    }
    return cells;
}

}  // namespace

KeyColumns::KeyColumns(Plan const& plan, Fitness const& fitness)
    : method_field(field_of(plan.methods(), 0)),
      plan_(plan),
      fitness_(fitness),
      instance_keys_(plan.instances().given_keys()) {
    method_field.name = "method";
    auto method_keys = plan.methods().given_keys();
    method_keys.erase(method_keys.begin());  // The name.
    instance_fields = fields_of(plan.instances(), instance_keys_);
    method_fields = fields_of(plan.methods(), method_keys);
    give_distinct_names(plan, {&instance_fields, &method_fields});
    instance_cells_ = cells_of(plan.shown_instance(0), instance_keys_, instance_fields);
    for (std::size_t method = 0; method < plan.methods().size(); ++method) {
        auto const settings = plan.methods().at(method);
        put_cell(method_names_.emplace_back(), settings.text("name"), method_field.bytes);
        method_cells_.push_back(cells_of(settings, method_keys, method_fields));
    }
    if (!fitness.sizes.empty()) {
        for (auto const& name : plan.workload().size_names) {
            size_fields.push_back({name, Field::Type::integer});
        }
    }
}

Fields KeyColumns::around_keys(Fields before, Fields const& after) const {
    for (auto const* const more : {&instance_fields, &method_fields, &after}) {
        before.insert(before.end(), more->begin(), more->end());
    }
    return before;
}

void KeyColumns::put_sizes(std::string& row, std::size_t instance) const {
    auto const sizes = fitness_.sizes.find(instance);
    for (std::size_t i = 0; i < size_fields.size(); ++i) {
        bool const is_known = sizes != fitness_.sizes.end() && i < sizes->second.size();
        put<std::int64_t>(row, is_known ? sizes->second[i] : -1);
    }
}

void KeyColumns::put_keys(std::string& row, std::size_t instance, std::size_t method) {
    if (instance != instance_) {
        instance_ = instance;
        instance_cells_ = cells_of(plan_.shown_instance(instance), instance_keys_, instance_fields);
    }
    row += instance_cells_;
    row += method_cells_[method];
}

void put_cell(std::string& row, std::string_view text, std::size_t bytes) {
    auto const end = row.size() + bytes;
    row += text;
    row.resize(end);
}

}  // namespace epitome::experiments
