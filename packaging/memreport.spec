Name:           memreport
Version:        1.0.0
Release:        1%{?dist}
Summary:        Memory reports and advice for Slurm, Grid Engine and PBS jobs
License:        MIT
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  gcc make pkgconf-pkg-config systemd-rpm-macros
BuildRequires:  mariadb-connector-c-devel libcsv-devel libyaml-devel glib2-devel >= 2.56
BuildRequires:  json-c-devel zlib-devel gmime30-devel sqlite-devel libcmocka-devel
Requires(pre):  shadow-utils
Suggests:       /usr/sbin/sendmail

%{!?_unitdir: %global _unitdir /usr/lib/systemd/system}

%description
memreport compares the memory that batch jobs asked for with their peaks, and
gives each user the request to paste. It reads slurmdbd's database, sacct, and
Grid Engine and PBS accounting files. It can mail users nightly, and export
the data for capacity planning.

%prep
%setup -q

%build
%configure --docdir=%{_docdir}/%{name} --with-systemdsystemunitdir=%{_unitdir}
%make_build

%install
%make_install
install -D -m 644 config/memreport.yaml %{buildroot}%{_sysconfdir}/memreport/memreport.yaml
install -d %{buildroot}%{_sysconfdir}/memreport/secrets %{buildroot}%{_localstatedir}/lib/memreport

%check
%make_build check-units

%pre
getent passwd memreport >/dev/null ||
    useradd --system --user-group --home-dir %{_localstatedir}/lib/memreport \
        --shell /sbin/nologin memreport

# Nothing enables the timers: nobody is mailed until an administrator turns that on.
%preun
%{?systemd_preun:%systemd_preun memreport-archive.timer memreport-mail.timer}

%files
%license LICENSE
%doc %{_docdir}/%{name}
%{_bindir}/memreport
%{_libexecdir}/memreport
%{_datadir}/memreport
%{_datadir}/bash-completion/completions/memreport
%{_mandir}/man1/memreport.1*
%{_mandir}/man5/memreport.yaml.5*
%{_unitdir}/memreport-*.service
%{_unitdir}/memreport-*.timer
%dir %{_sysconfdir}/memreport
%config(noreplace) %{_sysconfdir}/memreport/memreport.yaml
%dir %attr(0750,root,memreport) %{_sysconfdir}/memreport/secrets
%dir %attr(0755,memreport,memreport) %{_localstatedir}/lib/memreport

%changelog
* Sat Jan 02 2027 The memreport authors <memreport@example.org> - 1.0.0-1
- First release. See CHANGELOG.md.
