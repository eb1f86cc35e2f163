#include <fmt/format.h>

#include "storage/raw_bytes.hpp"
#include "storage/results_file.hpp"

namespace epitome::experiments {
namespace {

using hdf5::Field;

Results trials_in(std::string_view rows, std::size_t row_width) {
    Results results;
    for (ByteReader reader(rows); !reader.is_at_end();) {
        results.tasks.push_back(reader.take<Task>());
        for (std::size_t i = 0; i + 1 < row_width; ++i) {
            results.values.push_back(reader.take<double>());
        }
        results.values.push_back(static_cast<double>(reader.take<std::int64_t>()));
    }
    return results;
}

Results failures_in(std::string_view rows) {
    Results results;
    for (ByteReader reader(rows); !reader.is_at_end();) {
        auto const task = reader.take<Task>();
        auto const cell = reader.take_bytes(parallel::max_message_bytes);
        results.failures.push_back({task, std::string(cell.substr(0, cell.find('\0')))});
    }
    return results;
}

}  // namespace

template <class Stored>
Stored ResultsReader::attribute(std::string const& name) const {
    auto const value = file_.attribute(name);
    if (!value || !std::holds_alternative<Stored>(*value)) {
        throw InputError({path_.string()},
                         fmt::format("it is no results file of epitome: the attribute '{}' is "
                                     "missing",
                                     name));
    }
    return std::get<Stored>(*value);
}

ResultsReader::ResultsReader(io::Path const& path) : path_(path), file_(path) {
    if (attribute<std::string>("format") != results_format) {
        throw InputError({path.string()}, "it is no results file of epitome");
    }
    if (auto const version = attribute<std::int64_t>("format_version"); version > results_version) {
        throw InputError(
            {path.string()},
            fmt::format("its format, version {}, needs a later release of epitome", version));
    }
}

Manifest ResultsReader::manifest() const {
    Manifest manifest;
    for_each_field(manifest, [&]<class Stored>(char const* name, Stored& field) {
        field = attribute<Stored>(name);
    });
    return manifest;
}

Progress ResultsReader::progress() const {
    return {.tasks = static_cast<std::uint64_t>(attribute<std::int64_t>("tasks")),
            .done = file_.row_count("trials"),
            .failed = file_.row_count("failures"),
            .elapsed_seconds = attribute<double>("elapsed_seconds"),
            .seconds_per_task = attribute<double>("seconds_per_task")};
}

void ResultsReader::read(ResultsVisitor const& visit) const {
    Field const task{"task", Field::Type::integer};
    std::vector<Field> fields = {task};
    for (auto const& figure : split_at_commas(attribute<std::string>("figures"))) {
        fields.push_back({figure, Field::Type::real});
    }
    fields.push_back({"seconds", Field::Type::real});
    fields.push_back({"rank", Field::Type::integer});
    file_.read("trials", fields,
               [&](std::string_view rows) { visit(trials_in(rows, fields.size() - 1), 0); });

    fields = {task, {"message", Field::Type::text, parallel::max_message_bytes}};
    file_.read("failures", fields, [&](std::string_view rows) { visit(failures_in(rows), 0); });
}

}  // namespace epitome::experiments
