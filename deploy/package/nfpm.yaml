# The Debian and RPM packages. scripts/package sets the variables, and runs nfpm at the top of the checkout.
name: postrider
version: ${VERSION}
arch: ${ARCH}
maintainer: The Postrider authors <postrider@example.com>
license: MIT
section: net
priority: optional
description: |-
  outbound webhook platform
  Postrider stores events, signs them, delivers them to subscribers' endpoints,
  retries, and keeps what still fails as dead letters. It needs only Postgres.
umask: 0o022

contents:
  - { src: "${BINARY}", dst: /usr/bin/postrider, expand: true, file_info: { mode: 0o755 } }
  - { dst: /etc/postrider, type: dir }
  - { dst: /usr/share/postrider, type: dir }
  - { src: deploy/prometheus/rules.yml, dst: /usr/share/postrider/rules.yml, file_info: { mode: 0o644 } }
  - { src: deploy/grafana/dashboard.json, dst: /usr/share/postrider/dashboard.json, file_info: { mode: 0o644 } }
  - { dst: /usr/share/doc/postrider, type: dir }
  - { src: docs/*, dst: /usr/share/doc/postrider/, file_info: { mode: 0o644 } }
  - { src: CHANGELOG.md, dst: /usr/share/doc/postrider/CHANGELOG.md, file_info: { mode: 0o644 } }
  - { src: LICENSE, dst: /usr/share/doc/postrider/copyright, file_info: { mode: 0o644 } }

  # On Debian the unit stays under /lib, as dpkg can lose a file that moves to /usr/lib.
  - packager: deb
    src: deploy/package/postrider.service
    dst: /lib/systemd/system/postrider.service
    file_info: { mode: 0o644 }
  - packager: rpm
    src: deploy/package/postrider.service
    dst: /usr/lib/systemd/system/postrider.service
    file_info: { mode: 0o644 }

  # Leave postrider.env as it is. After any change, dpkg stops each upgrade to ask whether
  # to replace the operator's copy, which holds the encryption key.
  - packager: deb
    src: deploy/package/postrider.env
    dst: /etc/postrider/postrider.env
    type: config|noreplace
    file_info: { mode: 0o640 } # postinst sets the group
  - packager: rpm
    src: deploy/package/postrider.env
    dst: /etc/postrider/postrider.env
    type: config|noreplace
    file_info: { mode: 0o640, group: postrider }

# dpkg and rpm give their scripts different arguments, and call them in a different order.
overrides:
  deb:
    depends: [adduser, ca-certificates]
    suggests: ["postgresql (>= 15)"]
    scripts:
      postinstall: deploy/package/deb/postinst
      preremove: deploy/package/deb/prerm
      postremove: deploy/package/deb/postrm
  rpm:
    depends: [shadow-utils, ca-certificates]
    scripts:
      preinstall: deploy/package/rpm/pre
      postinstall: deploy/package/rpm/post
      preremove: deploy/package/rpm/preun
      postremove: deploy/package/rpm/postun

rpm:
  buildhost: localhost # not the name of the builder's machine
