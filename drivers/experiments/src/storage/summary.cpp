#include "storage/summary.hpp"

#include <algorithm>

#include "system/raw_bytes.hpp"

namespace epitome::experiments {
namespace {

using hdf5::Field;

constexpr std::size_t max_settings_listed = 40;

std::vector<Field> summary_fields(KeyColumns const& columns,
                                  std::vector<std::string> const& figures) {
    auto fields = columns.around_keys({columns.method_field}, {{"count", Field::Type::integer}});
    for (auto const& figure : figures) {
        fields.push_back({figure + "_count", Field::Type::integer});
        for (auto const* const statistic : {"_mean", "_sd", "_low", "_high"}) {
            fields.push_back({figure + statistic, Field::Type::real});
        }
    }
    fields.insert(fields.end(), columns.size_fields.begin(), columns.size_fields.end());
    return fields;
}

void put_statistics(std::string& row, Moments const& moments) {
    double const margin = moments.margin();
    put(row, moments.count());
    put(row, moments.mean());
    put(row, moments.standard_deviation());
    put(row, moments.mean() - margin);
    put(row, moments.mean() + margin);
}

}  // namespace

Summary::Summary(Plan const& plan, KeyColumns& columns, hdf5::RecordWriter& file)
    : plan_(plan), file_(file), columns_(columns), overview_{plan.figures()} {
    overview_.figures.emplace_back("seconds");
    auto names = overview_.figures;
    names.emplace_back("peak_mb");
    auto const settings = plan.instances().size() * plan.methods().size();
    table_ = file.add_table("summary", summary_fields(columns_, names), settings);
    lists_settings_ = settings <= max_settings_listed;
    of_instance_setting_.assign(plan.methods().size(), Group(names.size()));
    of_all_instances_ = of_instance_setting_;
}

void Summary::add(Coordinates const& at, std::span<double const> values) {
    if (at.instance != instance_) {
        write_instance_setting();
        instance_ = at.instance;
    }
    auto& of_setting = of_instance_setting_[at.method];
    for (std::size_t figure = 0; figure < overview_.figures.size(); ++figure) {
        of_setting[figure].add(values[figure]);
        if (!lists_settings_) {
            of_all_instances_[at.method][figure].add(values[figure]);
        }
    }
    of_setting.back().add(values.back());
}

Overview Summary::finish() {
    write_instance_setting();
    for (std::size_t method = 0; !lists_settings_ && method < of_all_instances_.size(); ++method) {
        add_line(plan_.describe_method(method), of_all_instances_[method]);
    }
    return std::move(overview_);
}

void Summary::write_instance_setting() {
    for (std::size_t method = 0; method < of_instance_setting_.size(); ++method) {
        auto& group = of_instance_setting_[method];
        if (trials_in(group) == 0) {
            continue;
        }
        std::string row;
        columns_.put_method(row, method);
        columns_.put_keys(row, instance_, method);
        put(row, trials_in(group));
        for (auto const& moments : group) {
            put_statistics(row, moments);
        }
        columns_.put_sizes(row, instance_);
        file_.append(table_, row);
        if (lists_settings_) {
            add_line(plan_.describe(instance_, method), group);
        }
        std::ranges::fill(group, Moments());
    }
}

void Summary::add_line(std::string label, Group const& group) {
    if (trials_in(group) == 0) {
        return;
    }
    Overview::Line line{std::move(label), trials_in(group)};
    for (auto const& moments : std::span(group).first(overview_.figures.size())) {
        line.means.push_back(moments.mean());
    }
    overview_.lines.push_back(std::move(line));
}

}  // namespace epitome::experiments
