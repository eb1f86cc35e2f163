#include "table_input.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "hdf5/tables.hpp"

namespace epitome::cli {
namespace {

bool is_plain_number(ColumnReport const& column) {
    return describe(column) == describe(ColumnReport{});
}

}  // namespace

std::vector<io::Path> TableArguments::files(std::vector<io::Path> const& others) const {
    std::vector<io::Path> paths(names.size());
    std::ranges::transform(names, paths.begin(), hdf5::file_of_table);
    paths.insert(paths.end(), others.begin(), others.end());
    return paths;
}

std::shared_ptr<io::TableFile> open_table(TableArguments const& arguments) {
    auto reading = arguments.reading;
    reading.is_one_of_several = arguments.names.size() > 1;
    return io::join_tables(arguments.names, [reading](std::string const& name) {
        return hdf5::open_table(name, reading);
    });
}

TableInput read_table(std::shared_ptr<io::TableFile> file, Selection const& selection,
                      int threads) {
    Stopwatch const clock;
    ProgressBar bar("reading");
    TableInput input{std::move(file)};
    input.table = input.file->read(selection, bar.execution(threads));
    input.table.owner = input.file;
    input.seconds = clock.seconds();
    return input;
}

bool holds_own_labels(TableArguments const& table, io::Path const& labels) {
    std::error_code ignored;
    return table.names.size() == 1 &&
           std::filesystem::equivalent(table.names.front(), labels, ignored) &&
           io::extension_of(labels) != ".npy";
}

LabelledTable read_labelled_table(TableArguments const& table, LabelsArguments const& labels,
                                  Selection& selection, std::shared_ptr<io::TableFile> file) {
    auto input = read_table(file ? std::move(file) : open_table(table), selection);
    io::NamedLabels split;
    if (holds_own_labels(table, labels.file)) {
        split =
            io::read_own_labels(labels.file, table.reading, labels.column, labels.may_have_gaps);
        selection.ignore.push_back(split.column);
    } else {
        auto rows = io::rows_of(input.table, selection.id);
        rows.may_have_lost_rows = labels.may_have_lost_rows;
        rows.may_have_gaps = labels.may_have_gaps;
        split = io::read_labels(labels.file, rows, labels.column);
    }
    return {std::move(input.table), std::move(split), input.seconds};
}

void say_how_read(TableReport const& table) {
    auto const& columns = table.encoded.columns;
    say(fmt::format("{}: {} rows, {} columns, {} after encoding", table.name, table.rows(),
                    columns.size(), table.encoded.points.columns()));
    if (!table.notes.empty()) {
        say(fmt::format("  {}", fmt::join(table.notes, "; ")));
    }
    bool const is_wide = columns.size() > most_columns_shown;
    std::vector<std::vector<std::string>> lines;
    std::size_t plain = 0;
    for (auto const& column : columns) {
        if (is_wide && is_plain_number(column)) {
            ++plain;
        } else if (lines.size() < most_columns_shown) {
            lines.push_back({shortened(column.name), describe(column)});
        }
    }
    if (auto const hidden = columns.size() - plain - lines.size(); hidden > 0) {
        lines.push_back({fmt::format("{} more", hidden), "see --json"});
    }
    if (plain > 0) {
        lines.push_back({fmt::format("{} columns", plain), describe(ColumnReport{})});
    }
    for (auto const& line : aligned(lines, 2)) {
        say(line);
    }
}

Json json_of(TableReport const& table) {
    auto read_as = Json::array();
    for (auto const& column : table.encoded.columns) {
        read_as.push_back({{"name", column.name},
                           {"as", describe(column)},
                           {"missing", column.missing},
                           {"features", column.features}});
    }
    return {{"rows", table.rows()},
            {"columns", table.encoded.points.columns()},
            {"layout", table.notes},
            {"read_as", read_as}};
}

}  // namespace epitome::cli
