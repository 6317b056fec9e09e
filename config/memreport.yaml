# memreport's configuration. Every key is optional: remove the "#" before a key
# and before its section. Values are the defaults unless marked as examples.
# Relative paths start from this file's folder. Everyone may read this file, so
# it holds no password. Test it with: memreport check

# The mail ledger, the archive and the shared index. The default depends on the
# installation; this is the packages'.
#state_dir: /var/lib/memreport
# Example. Your own versions of the mail and page templates.
#template_dir: /etc/memreport/templates
# Example. More sources, in any format that --input reads, as globs.
#files: ["/srv/old-cluster/*.csv.gz"]
# How long to wait for sstat, qstat, qconf, sendmail and the address command.
#command_timeout_s: 30

# Slurm's accounting database. Whoever may not read its password is answered by
# sacct instead. Without this section, everyone is.
#slurm:
  # Example. Connect as this file says; the keys below override it.
  #slurmdbd_conf: /etc/slurm/slurmdbd.conf
  # Examples. A socket takes the place of host and port.
  #host: db.example.org
  #socket: /run/mysqld/mysqld.sock
  #port: 3306
  #database: slurm_acct_db
  # Examples. grant.sql makes such an account, which can only read.
  #user: memreport
  #password_file: /etc/memreport/secrets/database
  # Examples. Any of these demands TLS with a verified server certificate.
  #tls:
    #ca: /etc/memreport/ca.pem
    #ca_directory: /etc/ssl/certs
    #cert: /etc/memreport/client.pem
    #key: /etc/memreport/secrets/client.key
    #cipher: ECDHE-RSA-AES256-GCM-SHA384
  #connect_timeout_s: 10
  #read_timeout_s: 120
  # How many connections may share a long read.
  #connections: 2

#gridengine:
  # Example. Plain or compressed files, as globs. By default those of $SGE_ROOT.
  #accounting: ["/opt/sge/default/common/accounting*"]
  # Example. Saved output of qconf -sc. By default qconf is asked.
  #complexes: /etc/memreport/complexes.txt
  # Example. The name in reports. By default the cell's cluster_name.
  #cluster: hpc-east
  # Example. What maxvmem measures, resident or virtual. By default what the
  # file's version implies.
  #maxvmem: resident
  # Example. Memory resources; these come before qconf's.
  #resources:
    #h_vmem:
      # slot, host or job
      #scope: slot
      # resident or virtual
      #limits: virtual
      # What a job holds that names no memory.
      #default: 2G
  # Parallel environments that can spread a job over hosts.
  #multi_host_pes: ["*mpi*", "*orte*", "*mvapich*"]
  # The field shown as a job's account: account, project, department, group, or
  # auto, which is -A if given and else the project.
  #account_from: auto
  # Keep an index of each file's time ranges.
  #index: true
  # Example. Threads that parse. By default one for each core, up to 6.
  #threads: 2

#pbs:
  # Example. Logs, as globs. By default those of this host's server. Whoever may
  # not read them is answered by qstat.
  #accounting: ["/var/spool/pbs/server_priv/accounting/2*"]
  # Keep an index of each log's end times and job numbers.
  #index: true

#advice:
  # Advice rests on the runs that ended this recently.
  #lookback_days: 30
  # Example. Regular expressions: a job name that matches one is cut down to the
  # first group, or to the match, which then names its workload.
  #workload_patterns: ["^(assemble|polish)_"]
  # Example. Regular expressions for more names that unrelated jobs share. They
  # are never told to ask for less.
  #catch_all_names: ["^portal_session$"]

# Examples. What the accounting records leave out, for the whole site.
#limits:
  # DefMemPerCPU. Advice never cuts below it.
  #default_mem_per_core: 2G
  # MaxMemPerCPU. A raise stays within it, or says how many cores it will take.
  #max_mem_per_core: 8G
  # Advice never exceeds a node, and using a core's fair share is no waste.
  #node_memory: 250G
  #node_cores: 64
  #node_gpus: 0
  # Advice is a multiple of this.
  #step: 256M
  # Jobs never share a node, so no cut is advised.
  #whole_nodes: false

# Example. The same keys for each partition or queue, named as NAME or
# CLUSTER/NAME. Figures that are left out come from "limits".
#partitions:
  #bigmem:
    #node_memory: 1500G

#mail:
  # Example. The sender. Nothing is mailed without one.
  #from: HPC Support <hpc-support@example.org>
  # Example. For replies and List-Unsubscribe. By default the sender.
  #reply_to: help@example.org
  # Example. Who gets the digest.
  #admins: [hpc-admins@example.org]
  # Examples. An address comes from the first of these that knows the user: a
  # file of "user address" lines, a command, or USER@DOMAIN.
  #address_map: /etc/memreport/addresses.txt
  #address_command: [ldapsearch, -x, -LLL, -o, ldif-wrap=no, "(uid={user})", mail]
  #domain: example.org
  # A program, or a list of it and its options.
  #sendmail: /usr/sbin/sendmail
  # findings: users with a kill, waste or a fix. everyone: all who ran jobs.
  #send_to: findings
  # The least time between two messages to one user.
  #gap_days: 7
  # What a message's advice must free for others.
  #min_waste_gib_hours: 100
  # Shorter jobs waste nothing.
  #min_job_minutes: 10
  # Examples. Shell patterns; these jobs cause no mail.
  #exclude:
    #users: [root]
    #accounts: ["course-*"]
    #partitions: [debug]
    #qos: [test]
  # In one run, the largest cases first; the rest wait for the next.
  #max_messages: 200
  # Between messages, for a relay with a rate limit.
  #pause_s: 0
  # Warn when a cluster has had no job, or no peaks, for this long.
  #source_silent_days: 2
  # Example. A folder of mode 1733 that login nodes see. By default "optout"
  # under state_dir.
  #opt_out_dir: /shared/memreport-optout
  # Example. How users run memreport, as the messages print it.
  #command: memreport
