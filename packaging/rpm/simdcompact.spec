%bcond_without check

Name:           simdcompact
Version:        1.1.0
Release:        1%{?dist}
Summary:        Vectorised compaction, select, gather, scatter, permutes and scans
# cpu_features is linked in.
License:        MIT AND Apache-2.0
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  gcc >= 16
BuildRequires:  meson >= 1.13
BuildRequires:  pkgconfig(libffi)
BuildRequires:  python3
%ifarch x86_64 aarch64
BuildRequires:  cmake >= 4.4
BuildRequires:  cmake(CpuFeatures)
%endif
%if %{with check}
BuildRequires:  pkgconfig(cmocka)
%endif

%description
libsimdcompact filters, selects, gathers, scatters, permutes and scans arrays
with the best vector instructions of the CPU that it is loaded on, behind a
stable C ABI.

%package devel
Summary:        Headers and man pages for libsimdcompact
Requires:       %{name}%{?_isa} = %{version}-%{release}

%description devel
The headers, the files for pkg-config and CMake, and the man pages.

%package tools
Summary:        Tool that inspects, checks and times libsimdcompact
Requires:       %{name}%{?_isa} = %{version}-%{release}

%description tools
simdcompact shows the backend in use, checks an installed library and times it.

%prep
%autosetup

# Meson is called directly, since not every distribution has its RPM macros.
%build
%set_build_flags
# RPM requires a build ID, which not every GCC adds by default.
export LDFLAGS="$LDFLAGS -Wl,--build-id"
meson setup build --buildtype=plain --wrap-mode=nodownload --default-library=shared \
    --prefix=%{_prefix} --bindir=%{_bindir} --libdir=%{_libdir} --includedir=%{_includedir} \
    --mandir=%{_mandir} -Dtool=enabled -Dtests=%{?with_check:true}%{!?with_check:false}
ninja -C build %{?_smp_mflags}

%install
meson install -C build --no-rebuild --destdir %{buildroot}

%check
%if %{with check}
meson test -C build --print-errorlogs
%endif

%files
%license LICENSE
%doc CHANGELOG.md
%{_libdir}/libsimdcompact.so.1
%{_libdir}/libsimdcompact.so.%{version}

%files devel
%{_includedir}/simdcompact*.h
%{_libdir}/libsimdcompact.so
%{_libdir}/cmake/simdcompact/
%{_libdir}/pkgconfig/simdcompact.pc
%{_mandir}/man3/simdc_*.3*
%{_mandir}/man7/libsimdcompact.7*

%files tools
%{_bindir}/simdcompact
%{_mandir}/man1/simdcompact.1*

%changelog
* Mon Jan 04 2027 Libsimdcompact maintainers <maintainers@users.noreply.libsimdcompact.example> - 1.1.0-1
- See CHANGELOG.md.

* Mon Jan 04 2027 Libsimdcompact maintainers <maintainers@users.noreply.libsimdcompact.example> - 1.0.0-1
- First release.
