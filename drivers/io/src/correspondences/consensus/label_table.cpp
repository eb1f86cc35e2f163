/// Tables that say what people call the elements.
#include <algorithm>
#include <map>

#include "correspondences/pair_rows.hpp"
#include "io/consensus_files.hpp"

namespace epitome::io {
namespace {

std::optional<std::size_t> first_called(std::span<std::string const> header,
                                        std::initializer_list<std::string_view> names) {
    std::optional<std::size_t> column;
    for (auto const name : names) {
        column = column ? column : column_called(header, name);
    }
    return column;
}

std::optional<std::size_t> column_of_labels(std::span<std::string const> header) {
    return first_called(header,
                        {"label", "rdfs:label", "preferred_label", "source_label", "target_label"});
}

}  // namespace

void add_labels(CellTable const& table, Vocabulary const& vocabulary, ElementLabels& labels) {
    auto const& header = table.header();
    if (table.columns() < 2) {
        throw InputError(table.header_location(),
                         mention("labels") + " needs a column of IDs and a column of labels");
    }
    auto const named_id =
        first_called(header, {"id", "iri", "curie", "class_id", "source", "target"});
    auto const label = column_of_labels(header).value_or(named_id == 1U ? 0 : 1);
    auto const id = named_id.value_or(label == 0 ? 1 : 0);
    std::multimap<std::string_view, std::string_view> iris_of_prefix;
    for (auto const& [iri, prefix] : vocabulary.prefix_names) {
        iris_of_prefix.emplace(prefix, iri);
    }
    for (std::size_t const side : {0, 1}) {
        if (column_called(header, side == 0 ? "target" : "source") == id) {
            continue;
        }
        for (std::size_t row = 0; row < table.rows(); ++row) {
            auto const name = table.name_at(row, id);
            auto const text = table.name_at(row, label);
            if (text.empty()) {
                continue;
            }
            labels[side].emplace(name, text);
            auto const colon = std::min(name.find(':'), name.size());
            auto [found, end] = iris_of_prefix.equal_range(name.substr(0, colon));
            for (; colon < name.size() && found != end; ++found) {
                labels[side].emplace(std::string(found->second).append(name.substr(colon + 1)),
                                     text);
            }
        }
    }
}

void read_labels(std::span<std::string const> paths, Vocabulary const& vocabulary,
                 ElementLabels& labels, std::vector<Message>& warnings) {
    NameHints const hints{
        .are_headings = [](NameHints::Row row) { return column_of_labels(row).has_value(); },
        .could_be_data = [](NameHints::Row row) { return row.size() > 1; },
        .names_may_start_with_hash = true};
    for (auto const& path : paths) {
        auto const text = read_text(path);
        CellTable const table({text}, path, {.skip_footer = 0}, hints, warnings);
        table.refuse_long_rows();
        add_labels(table, vocabulary, labels);
    }
}

}  // namespace epitome::io
