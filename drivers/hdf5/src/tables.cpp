#include "hdf5/tables.hpp"

#include "data_set_table.hpp"

namespace epitome::hdf5 {
namespace {

bool has_hdf5_extension(io::Path const& path) {
    auto const extension = io::extension_of(path);
    return extension == ".h5" || extension == ".hdf5" || extension == ".hdf";
}

}  // namespace

io::Path file_of_table(std::string const& name) {
    std::error_code ignored;
    if (std::filesystem::exists(name, ignored)) {
        return name;
    }
    for (auto colon = name.find(':'); colon != std::string::npos;
         colon = name.find(':', colon + 1)) {
        io::Path file = name.substr(0, colon);
        if (has_hdf5_extension(file) || std::filesystem::is_regular_file(file, ignored)) {
            return file;
        }
    }
    return name;
}

std::unique_ptr<io::TableFile> open_table(std::string const& name, io::ReadOptions const& options) {
    auto const file = file_of_table(name);
    auto const suffix = name.substr(file.native().size());
    if (suffix.empty() && !has_hdf5_extension(file)) {
        return io::open_table(file, options);
    }
    io::note_input(file);
    io::refuse_text_options(name, options);
    return open_data_set_table(file, suffix.substr(suffix.empty() ? 0 : 1), options.cells);
}

NamedTable read_table(std::string const& name, io::ReadOptions const& options,
                      Selection const& selection) {
    auto file = open_table(name, options);
    auto table = file->read(selection, {});
    table.owner = std::move(file);
    return table;
}

}  // namespace epitome::hdf5
