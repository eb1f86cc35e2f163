#include "storage/key_columns.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "epitome/core/names.hpp"
#include "storage/raw_bytes.hpp"

namespace epitome::experiments {
namespace {

using hdf5::Field;

std::vector<Field> fields_of(Sweep const& sweep) {
    std::vector<Field> fields;
    for (auto const position : sweep.given_keys()) {
        auto const& key = sweep.keys()[position];
        if (key.type == Type::integer || key.type == Type::flag) {
            fields.push_back({key.name, Field::Type::integer});
        } else if (key.type == Type::real) {
            fields.push_back({key.name, Field::Type::real});
        } else {
            fields.push_back({key.name, Field::Type::text,
                              std::max<std::size_t>(1, sweep.longest_text(position))});
        }
    }
    return fields;
}

std::string cells_of(Settings const& settings, std::vector<Field> const& fields) {
    std::string cells;
    for (auto const& [key, type, bytes] : fields) {
        bool const has_value = settings.has(key);
        if (type == Field::Type::integer) {
            put<std::int64_t>(cells, has_value ? settings.integer(key) : -1);
        } else if (type == Field::Type::real) {
            put(cells, has_value ? settings.real(key) : std::numeric_limits<double>::quiet_NaN());
        } else {
            put_cell(cells, has_value ? settings.text(key) : "", bytes);
        }
    }
    return cells;
}

std::string joined_names(std::vector<Field> const& fields) {
    return fmt::to_string(fmt::join(names_of(fields), ","));
}

}  // namespace

KeyColumns::KeyColumns(Plan const& plan)
    : plan_(plan),
      instance_fields_(fields_of(plan.instances())),
      method_fields_(fields_of(plan.methods())),
      instance_cells_(cells_of(plan.instances().at(0), instance_fields_)) {
    method_field_ = {"method", Field::Type::text, method_fields_.front().bytes};
    method_fields_.erase(method_fields_.begin());
    for (std::size_t method = 0; method < plan.methods().size(); ++method) {
        auto const settings = plan.methods().at(method);
        put_cell(method_names_.emplace_back(), settings.text("name"), method_field_.bytes);
        method_cells_.push_back(cells_of(settings, method_fields_));
    }
}

std::vector<Field> KeyColumns::key_fields() const {
    auto fields = instance_fields_;
    fields.insert(fields.end(), method_fields_.begin(), method_fields_.end());
    return fields;
}

std::string KeyColumns::instance_keys() const {
    return joined_names(instance_fields_);
}

std::string KeyColumns::method_keys() const {
    return joined_names(method_fields_);
}

void KeyColumns::put_keys(std::string& row, std::size_t instance, std::size_t method) {
    if (instance != instance_) {
        instance_ = instance;
        instance_cells_ = cells_of(plan_.instances().at(instance), instance_fields_);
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
